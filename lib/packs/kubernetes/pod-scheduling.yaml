# A Pod may lose scheduling gates, but not gain them. While it has one, it may narrow the nodes it runs on.
apiVersion: usher/v1
kind: UpdatePolicy
metadata:
  name: kubernetes-pod-scheduling-gates
  annotations: { usher/applies-to: manifests }
spec:
  match:
    kinds: [Pod]
    conditions:
      - |-
        object.spec.?schedulingGates.orValue([]).exists(gate, !(gate in oldObject.spec.?schedulingGates.orValue([])))
  message: >-
    Scheduling gates can only be removed. Delete the Pod and create it again, or let a Deployment or a Job own it.
  fields:
    spec.schedulingGates: Immutable
---
apiVersion: usher/v1
kind: UpdatePolicy
metadata:
  name: kubernetes-pod-placement
  annotations: { usher/applies-to: manifests }
spec:
  match:
    kinds: [Pod]
    conditions:
      - "!has(oldObject.spec.schedulingGates)"
  message: Delete the Pod and create it again, or let a Deployment or a Job own it.
  fields:
    spec.nodeSelector: Immutable
    spec.affinity.nodeAffinity: Immutable
---
apiVersion: usher/v1
kind: UpdatePolicy
metadata:
  name: kubernetes-pod-empty-affinity
  annotations: { usher/applies-to: manifests }
spec:
  match:
    kinds: [Pod]
    conditions:
      - object.spec.?affinity.orValue({}).size() + oldObject.spec.?affinity.orValue({}).size() == 0
  message: To the server, an empty affinity differs from none. Spell it as before.
  fields:
    spec.affinity: Immutable
---
apiVersion: usher/v1
kind: UpdatePolicy
metadata:
  name: kubernetes-pod-gated-node-selector
  annotations: { usher/applies-to: manifests }
spec:
  match:
    kinds: [Pod]
    conditions:
      - has(oldObject.spec.schedulingGates)
  message: >-
    A gated Pod may only add to its node selector. Delete the Pod and create it again, or let a Deployment or a Job
    own it.
  fields:
    spec.nodeSelector: AppendOnly
---
apiVersion: usher/v1
kind: UpdatePolicy
metadata:
  name: kubernetes-pod-gated-node-affinity
  annotations: { usher/applies-to: manifests }
spec:
  match:
    kinds: [Pod]
    conditions:
      - has(oldObject.spec.schedulingGates)
      - oldObject.spec.?affinity.?nodeAffinity.?requiredDuringSchedulingIgnoredDuringExecution.hasValue()
  message: >-
    A gated Pod may only add requirements at the end of its existing terms. Delete the Pod and create it again, or let
    a Deployment or a Job own it.
  fields:
    spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms: Immutable
    spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms[].matchExpressions: AppendOnly
    spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms[].matchFields: AppendOnly
