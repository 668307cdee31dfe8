# A Node is given its pod ranges and its provider ID once, and keeps its external ID.
apiVersion: usher/v1
kind: UpdatePolicy
metadata:
  name: kubernetes-node-identity
  annotations: { usher/applies-to: manifests }
spec:
  match:
    kinds: [Node]
  message: Drain and delete the Node, and let it register again.
  fields:
    spec.podCIDR: SetOnce
    spec.providerID: SetOnce
    spec.externalID: Immutable
---
apiVersion: usher/v1
kind: UpdatePolicy
metadata:
  name: kubernetes-node-pod-ranges
  annotations: { usher/applies-to: manifests }
spec:
  match:
    kinds: [Node]
    conditions:
      - object.spec.?podCIDR == oldObject.spec.?podCIDR
  message: Drain and delete the Node, and let it register again.
  fields:
    spec.podCIDRs: SetOnce
