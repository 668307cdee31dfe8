# Every container turns privilege escalation off. Windows pods are exempt.
apiVersion: usher/v1
kind: PodPolicy
metadata:
  name: pod-security-restricted-privilege-escalation
spec:
  match:
    kinds: ["*"]
  checks:
    - containerFields: [securityContext.allowPrivilegeEscalation]
      expression: value == false || pod.spec.?os.?name.orValue('') == 'windows'
      message: must be false
