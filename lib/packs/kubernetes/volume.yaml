# A PersistentVolume keeps its source and its volume mode, and its node affinity once it has one.
apiVersion: usher/v1
kind: UpdatePolicy
metadata:
  name: kubernetes-volume-source
  annotations: { usher/applies-to: manifests }
spec:
  match:
    kinds: [PersistentVolume]
  message: Set its reclaim policy to Retain, then delete the PersistentVolume and create it again.
  fields:
    spec: Immutable
    spec.accessModes: Mutable
    spec.capacity: Mutable
    spec.claimRef: Mutable
    spec.mountOptions: Mutable
    spec.persistentVolumeReclaimPolicy: Mutable
    spec.storageClassName: Mutable
    spec.volumeAttributesClassName: Mutable
    spec.nodeAffinity: Mutable
    spec.csi.controllerExpandSecretRef: SetOnce
---
apiVersion: usher/v1
kind: UpdatePolicy
metadata:
  name: kubernetes-volume-node-affinity
  annotations: { usher/applies-to: manifests }
spec:
  match:
    kinds: [PersistentVolume]
    conditions:
      - has(oldObject.spec.nodeAffinity)
  message: Set its reclaim policy to Retain, then delete the PersistentVolume and create it again.
  fields:
    spec.nodeAffinity: Immutable
    spec.nodeAffinity.required.nodeSelectorTerms[].matchExpressions[].key: Mutable
---
apiVersion: usher/v1
kind: UpdatePolicy
metadata:
  name: kubernetes-volume-node-labels
  annotations: { usher/applies-to: manifests }
spec:
  match:
    kinds: [PersistentVolume]
    conditions:
      - has(oldObject.spec.nodeAffinity) && has(object.spec.nodeAffinity)
      - |-
        oldObject.spec.nodeAffinity.required.nodeSelectorTerms.exists(i, term,
          term.?matchExpressions.orValue([]).exists(j, old,
            !(object.spec.nodeAffinity.?required.?nodeSelectorTerms[?i].?matchExpressions[?j].?key.orValue(old.key) in [
              old.key,
              {
                'failure-domain.beta.kubernetes.io/zone': 'topology.kubernetes.io/zone',
                'failure-domain.beta.kubernetes.io/region': 'topology.kubernetes.io/region',
                'beta.kubernetes.io/instance-type': 'node.kubernetes.io/instance-type',
                'beta.kubernetes.io/arch': 'kubernetes.io/arch',
                'beta.kubernetes.io/os': 'kubernetes.io/os'
              }[?old.key].orValue(old.key)
            ])))
  message: >-
    Only a beta label may give way to its successor. Set its reclaim policy to Retain, then delete the
    PersistentVolume and create it again.
  fields:
    spec.nodeAffinity.required.nodeSelectorTerms[].matchExpressions[].key: Immutable
---
apiVersion: usher/v1
kind: UpdatePolicy
metadata:
  name: kubernetes-volume-attributes-class
  annotations: { usher/applies-to: manifests }
spec:
  match:
    kinds: [PersistentVolume]
    conditions:
      - "!has(object.spec.volumeAttributesClassName)"
  message: A class cannot be taken off. Name another one.
  fields:
    spec.volumeAttributesClassName: Immutable
