# The objects of a CSI driver keep what says which driver, node and volume they are about.
apiVersion: usher/v1
kind: UpdatePolicy
metadata:
  name: kubernetes-csi-driver
  annotations: { usher/applies-to: manifests }
spec:
  match:
    kinds: [CSIDriver]
  message: Delete the CSIDriver and create it again.
  fields:
    spec.attachRequired: Immutable
    spec.volumeLifecycleModes: Immutable
---
apiVersion: usher/v1
kind: UpdatePolicy
metadata:
  name: kubernetes-csi-node
  annotations: { usher/applies-to: manifests }
spec:
  match:
    kinds: [CSINode]
  message: Remove the driver from the list in one write, and add it back in the next.
  fields:
    spec.drivers[name].nodeID: Immutable
    spec.drivers[name].topologyKeys: Immutable
    spec.drivers[name].allocatable: Immutable
---
apiVersion: usher/v1
kind: UpdatePolicy
metadata:
  name: kubernetes-csi-storage-capacity
  annotations: { usher/applies-to: manifests }
spec:
  match:
    kinds: [CSIStorageCapacity]
  message: Delete the CSIStorageCapacity and create it again, or give the new one another name.
  fields:
    nodeTopology: Immutable
    storageClassName: Immutable
---
apiVersion: usher/v1
kind: UpdatePolicy
metadata:
  name: kubernetes-volume-attachment
  annotations: { usher/applies-to: manifests }
spec:
  match:
    kinds: [VolumeAttachment]
  message: Delete the VolumeAttachment and create it again, or give the new one another name.
  fields:
    spec: Immutable
