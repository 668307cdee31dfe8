# /proc keeps its default masks. With 1.34's default feature gates, that holds with `hostUsers: false` too.
apiVersion: usher/v1
kind: PodPolicy
metadata:
  name: pod-security-baseline-proc-mount
spec:
  match:
    kinds: ["*"]
  checks:
    - containerFields: [securityContext.procMount]
      expression: value in [null, 'Default']
      message: must be unset or Default
