# A binding keeps the role that it grants.
apiVersion: usher/v1
kind: UpdatePolicy
metadata:
  name: kubernetes-binding-role
  annotations: { usher/applies-to: manifests }
spec:
  match:
    kinds: [RoleBinding, ClusterRoleBinding]
  message: Give the new binding another name, or apply it with kubectl auth reconcile, which recreates it.
  fields:
    roleRef: Immutable
