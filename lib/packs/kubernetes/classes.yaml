# A class keeps what it stands for, as objects that already name it depend on that.
apiVersion: usher/v1
kind: UpdatePolicy
metadata:
  name: kubernetes-storage-class
  annotations: { usher/applies-to: manifests }
spec:
  match:
    kinds: [StorageClass]
  message: >-
    Delete the StorageClass and create it again, or give the new one another name. Existing volumes are not affected.
  fields:
    provisioner: Immutable
    parameters: Immutable
    reclaimPolicy: Immutable
    volumeBindingMode: Immutable
---
apiVersion: usher/v1
kind: UpdatePolicy
metadata:
  name: kubernetes-volume-attributes-class-parameters
  annotations: { usher/applies-to: manifests }
spec:
  match:
    kinds: [VolumeAttributesClass]
  message: Create a class with another name, and move the claims to it.
  fields:
    driverName: Immutable
    parameters: Immutable
---
apiVersion: usher/v1
kind: UpdatePolicy
metadata:
  name: kubernetes-priority-class
  annotations: { usher/applies-to: manifests }
spec:
  match:
    kinds: [PriorityClass]
  message: >-
    Delete the PriorityClass and create it again, or give the new one another name. Running pods keep their priority.
  fields:
    value: Immutable
    preemptionPolicy: Immutable
---
apiVersion: usher/v1
kind: UpdatePolicy
metadata:
  name: kubernetes-ingress-class
  annotations: { usher/applies-to: manifests }
spec:
  match:
    kinds: [IngressClass]
  message: Delete the IngressClass and create it again, or give the new one another name.
  fields:
    spec.controller: Immutable
---
apiVersion: usher/v1
kind: UpdatePolicy
metadata:
  name: kubernetes-runtime-class
  annotations: { usher/applies-to: manifests }
spec:
  match:
    kinds: [RuntimeClass]
  message: Delete the RuntimeClass and create it again, or give the new one another name.
  fields:
    handler: Immutable
