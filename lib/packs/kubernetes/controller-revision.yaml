# A ControllerRevision is a snapshot: its data never changes.
apiVersion: usher/v1
kind: UpdatePolicy
metadata:
  name: kubernetes-controller-revision-data
  annotations: { usher/applies-to: manifests }
spec:
  match:
    kinds: [ControllerRevision]
  message: Create a new ControllerRevision.
  fields:
    data: Immutable
