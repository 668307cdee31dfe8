# Every cluster: a workload keeps its owner.
apiVersion: usher/v1
kind: UpdatePolicy
metadata:
  name: keep-owner
spec:
  match:
    kinds: [Deployment, StatefulSet]
  fields:
    metadata.labels["example.com/owner"]: SetOnce
  message: Ask the platform team to move it.
---
# Every cluster: pods in batch namespaces may run on spot nodes.
apiVersion: usher/v1
kind: SchedulingPolicy
metadata:
  name: batch-on-spot
spec:
  match:
    kinds: [Pod]
    namespaceSelector:
      matchLabels: { workload: batch }
  tolerations:
    - { key: example.com/spot, operator: Exists, effect: NoSchedule }
---
# Production only: no image that can change under a running pod.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: pinned-images
spec:
  matchConstraints:
    resourceRules:
      - { apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods] }
  validations:
    - expression: object.spec.containers.all(c, c.image.matches(':[^/]+$') && !c.image.endsWith(':latest'))
      message: every image needs a digest, or a tag other than latest
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: pinned-images
  annotations: { usher/cluster-selector: env=prod }
spec:
  policyName: pinned-images
  validationActions: [Deny]
