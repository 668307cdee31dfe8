# A claim for devices and its template keep their spec. A ResourceSlice keeps its driver, node and pool.
apiVersion: usher/v1
kind: UpdatePolicy
metadata:
  name: kubernetes-resource-claim
  annotations: { usher/applies-to: manifests }
spec:
  match:
    kinds: [ResourceClaim, ResourceClaimTemplate]
  message: Give the new one another name and point its pods at that, or delete it and create it again.
  fields:
    spec: Immutable
---
apiVersion: usher/v1
kind: UpdatePolicy
metadata:
  name: kubernetes-resource-slice
  annotations: { usher/applies-to: manifests }
spec:
  match:
    kinds: [ResourceSlice]
  message: Delete the ResourceSlice and create it again, or give the new one another name.
  fields:
    spec.driver: Immutable
    spec.nodeName: Immutable
    spec.pool.name: Immutable
