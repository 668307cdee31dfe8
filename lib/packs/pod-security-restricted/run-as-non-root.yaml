# Every container is required to run as non-root, by its own setting or the pod's, and neither says otherwise. With
# 1.34's default feature gates, that holds with `hostUsers: false` too.
apiVersion: usher/v1
kind: PodPolicy
metadata:
  name: pod-security-restricted-run-as-non-root
spec:
  match:
    kinds: ["*"]
  checks:
    - podFields: [spec.securityContext.runAsNonRoot]
      containerFields: [securityContext.runAsNonRoot]
      expression: value != false
      message: must be true
    - containerFields: [securityContext.runAsNonRoot]
      expression: value != null || pod.spec.?securityContext.?runAsNonRoot.orValue(null) != null
      message: must be true, here or in the pod's securityContext
