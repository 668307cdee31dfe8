# No privileged containers.
apiVersion: usher/v1
kind: PodPolicy
metadata:
  name: pod-security-baseline-privileged
spec:
  match:
    kinds: ["*"]
  checks:
    - containerFields: [securityContext.privileged]
      expression: value != true
      message: must be unset or false
