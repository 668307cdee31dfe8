# Every container has a seccomp profile, its own or the pod's. Windows pods are exempt. Which profiles are allowed is
# left to the baseline pack, so that Unconfined is reported once.
apiVersion: usher/v1
kind: PodPolicy
metadata:
  name: pod-security-restricted-seccomp
spec:
  match:
    kinds: ["*"]
  checks:
    - containerFields: [securityContext.seccompProfile.type]
      expression: >-
        value != null || pod.spec.?securityContext.?seccompProfile.?type.orValue(null) != null
        || pod.spec.?os.?name.orValue('') == 'windows'
      message: must be RuntimeDefault or Localhost, here or in the pod's securityContext
