# A workload keeps its selector for life.
apiVersion: usher/v1
kind: UpdatePolicy
metadata:
  name: kubernetes-workload-selector
  annotations: {usher/applies-to: manifests}
spec:
  match:
    kinds: [Deployment, DaemonSet, ReplicaSet, StatefulSet]
  message: >-
    Keep the old selector and put new labels on the pod template only, or delete the workload and create it again.
  fields:
    spec.selector: Immutable
