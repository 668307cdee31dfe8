# Neither the pod nor a container asks for user 0. With 1.34's default feature gates, that holds with `hostUsers:
# false` too.
apiVersion: usher/v1
kind: PodPolicy
metadata:
  name: pod-security-restricted-run-as-user
spec:
  match:
    kinds: ["*"]
  checks:
    - podFields: [spec.securityContext.runAsUser]
      containerFields: [securityContext.runAsUser]
      expression: value != 0
      message: must be unset, or a user other than 0
