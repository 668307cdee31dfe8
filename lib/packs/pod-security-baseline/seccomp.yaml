# Seccomp may not be turned off. The profile may be left unset.
apiVersion: usher/v1
kind: PodPolicy
metadata:
  name: pod-security-baseline-seccomp
spec:
  match:
    kinds: ["*"]
  checks:
    - podFields: [spec.securityContext.seccompProfile.type]
      containerFields: [securityContext.seccompProfile.type]
      expression: value in [null, 'RuntimeDefault', 'Localhost']
      message: must be RuntimeDefault or Localhost
