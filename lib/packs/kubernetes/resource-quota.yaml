# A ResourceQuota keeps its scopes, in whatever order.
apiVersion: usher/v1
kind: UpdatePolicy
metadata:
  name: kubernetes-quota-scopes
  annotations: { usher/applies-to: manifests }
spec:
  match:
    kinds: [ResourceQuota]
    conditions:
      - "!sets.equivalent(object.spec.?scopes.orValue([]), oldObject.spec.?scopes.orValue([]))"
  message: Use scopeSelector, which may change, or delete the ResourceQuota and create it again.
  fields:
    spec.scopes: Immutable
