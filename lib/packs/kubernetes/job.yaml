# A Job keeps its pod template, its selector and what decides its outcome. One that is suspended and has never started
# may change where its pods run. An indexed one may change completions together with parallelism.
apiVersion: usher/v1
kind: UpdatePolicy
metadata:
  name: kubernetes-job-spec
  annotations: { usher/applies-to: manifests }
spec:
  match:
    kinds: [Job]
  message: Delete the Job and create it again, or put a version in its name.
  fields:
    spec.selector: Immutable
    spec.completionMode: Immutable
    spec.podFailurePolicy: Immutable
    spec.successPolicy: Immutable
    spec.backoffLimitPerIndex: Immutable
    spec.managedBy: Immutable
---
apiVersion: usher/v1
kind: UpdatePolicy
metadata:
  name: kubernetes-job-template
  annotations: { usher/applies-to: manifests }
spec:
  match:
    kinds: [Job]
    conditions:
      - "!oldObject.spec.suspend || has(oldObject.status.startTime)"
  message: Delete the Job and create it again, or put a version in its name.
  fields:
    spec.template: Immutable
    spec.template.spec.serviceAccount: Mutable
---
apiVersion: usher/v1
kind: UpdatePolicy
metadata:
  name: kubernetes-job-suspended-template
  annotations: { usher/applies-to: manifests }
spec:
  match:
    kinds: [Job]
    conditions:
      - oldObject.spec.suspend && !has(oldObject.status.startTime)
  message: >-
    A suspended Job may change only its pods' labels, annotations, node selector, node affinity, tolerations and
    scheduling gates. Delete the Job and create it again, or put a version in its name.
  fields:
    spec.template: Immutable
    spec.template.spec.serviceAccount: Mutable
    spec.template.metadata.labels: Mutable
    spec.template.metadata.annotations: Mutable
    spec.template.spec.nodeSelector: Mutable
    spec.template.spec.tolerations: Mutable
    spec.template.spec.schedulingGates: Mutable
    spec.template.spec.affinity: Mutable
    spec.template.spec.affinity.podAffinity: Immutable
    spec.template.spec.affinity.podAntiAffinity: Immutable
---
apiVersion: usher/v1
kind: UpdatePolicy
metadata:
  name: kubernetes-job-generated-labels
  annotations: { usher/applies-to: manifests }
spec:
  match:
    kinds: [Job]
    conditions:
      - oldObject.spec.suspend && !has(oldObject.status.startTime)
      - "!object.spec.manualSelector"
  message: >-
    The server put this label on the pod template, and removing all labels removes it too. Keep one label of your own,
    or write labels: {}.
  fields:
    spec.template.metadata.labels.job-name: Immutable
    spec.template.metadata.labels.controller-uid: Immutable
    spec.template.metadata.labels["batch.kubernetes.io/job-name"]: Immutable
    spec.template.metadata.labels["batch.kubernetes.io/controller-uid"]: Immutable
---
apiVersion: usher/v1
kind: UpdatePolicy
metadata:
  name: kubernetes-job-completions
  annotations: { usher/applies-to: manifests }
spec:
  match:
    kinds: [Job]
    conditions:
      - object.spec.completionMode != 'Indexed'
  message: >-
    Only an indexed Job may change completions. Delete the Job and create it again, or put a version in its name.
  fields:
    spec.completions: Immutable
---
apiVersion: usher/v1
kind: UpdatePolicy
metadata:
  name: kubernetes-job-indexed-completions
  annotations: { usher/applies-to: manifests }
spec:
  match:
    kinds: [Job]
    conditions:
      - object.spec.completionMode == 'Indexed'
      - object.spec.?completions.orValue(-1) != object.spec.parallelism
  message: Set parallelism to the same number as completions.
  fields:
    spec.completions: Immutable
