apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: { name: fast }
provisioner: example.com/a
allowVolumeExpansion: true
parameters: { type: a }
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
provisioner: example.com/b
reclaimPolicy: Retain
volumeBindingMode: WaitForFirstConsumer
---
apiVersion: v1
kind: PersistentVolumeClaim
spec: { accessModes: [ReadWriteOnce], storageClassName: fast, resources: { requests: { storage: 1Gi } } }
status: { phase: Bound, capacity: { storage: 1Gi } }
---
# It has asked for more than it has yet.
apiVersion: v1
kind: PersistentVolumeClaim
spec:
  accessModes: [ReadWriteOnce, ReadOnlyMany]
  storageClassName: fast
  volumeName: a
  volumeAttributesClassName: gold
  resources: { requests: { storage: 4Gi } }
status: { phase: Bound, capacity: { storage: 1Gi }, currentVolumeAttributesClassName: gold }
---
apiVersion: v1
kind: PersistentVolumeClaim
spec:
  accessModes: [ReadWriteOnce]
  volumeMode: Block
  dataSource: { kind: PersistentVolumeClaim, name: a }
  resources: { requests: { storage: 2Gi } }
status: { phase: Pending }
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  annotations: { volume.beta.kubernetes.io/storage-class: fast }
spec: { accessModes: [ReadWriteOnce], resources: { requests: { storage: 2Gi } } }
status: { phase: Bound, capacity: { storage: 2Gi } }
---
apiVersion: v1
kind: PersistentVolumeClaim
spec: { accessModes: [ReadWriteOnce], storageClassName: "", resources: { requests: { storage: 1Gi } } }
status: { phase: Bound, capacity: { storage: 1Gi } }
---
apiVersion: v1
kind: PersistentVolume
spec:
  accessModes: [ReadWriteOnce]
  capacity: { storage: 1Gi }
  csi: { driver: example.com, volumeHandle: a }
  volumeAttributesClassName: gold
---
apiVersion: v1
kind: PersistentVolume
spec:
  accessModes: [ReadWriteOnce]
  capacity: { storage: 1Gi }
  csi: { driver: example.com, volumeHandle: a, controllerExpandSecretRef: { name: a, namespace: a } }
  nodeAffinity:
    required:
      nodeSelectorTerms:
        [{ matchExpressions: [{ key: failure-domain.beta.kubernetes.io/zone, operator: In, values: [a] }] }]
---
apiVersion: v1
kind: PersistentVolume
spec:
  accessModes: [ReadWriteOnce]
  capacity: { storage: 1Gi }
  hostPath: { path: /a }
  nodeAffinity:
    required:
      nodeSelectorTerms: [{ matchExpressions: [{ key: topology.kubernetes.io/zone, operator: In, values: [a] }] }]
---
apiVersion: storage.k8s.io/v1
kind: VolumeAttributesClass
driverName: example.com
parameters: { iops: "100" }
---
apiVersion: storage.k8s.io/v1
kind: CSIDriver
spec: {}
---
apiVersion: storage.k8s.io/v1
kind: CSIDriver
spec: { attachRequired: false, podInfoOnMount: true, volumeLifecycleModes: [Persistent, Ephemeral] }
---
apiVersion: storage.k8s.io/v1
kind: CSINode
spec:
  drivers:
    - { name: a.example.com, nodeID: a, topologyKeys: [example.com/zone], allocatable: { count: 1 } }
    - { name: b.example.com, nodeID: a }
---
apiVersion: storage.k8s.io/v1
kind: CSIStorageCapacity
storageClassName: fast
capacity: 1Gi
nodeTopology: { matchLabels: { zone: a } }
---
apiVersion: storage.k8s.io/v1
kind: VolumeAttachment
spec: { attacher: example.com, nodeName: a, source: { persistentVolumeName: a } }
---
apiVersion: v1
kind: ConfigMap
data: { a: "1" }
---
apiVersion: v1
kind: ConfigMap
immutable: true
data: { a: "1", b: "" }
binaryData: { c: aGk= }
---
apiVersion: v1
kind: Secret
type: example.com/a
data: { a: aGk= }
---
apiVersion: v1
kind: Secret
immutable: true
stringData: { a: hi }
data: { b: aGk= }
