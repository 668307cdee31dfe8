# Every container drops ALL capabilities, and adds back at most NET_BIND_SERVICE. Windows pods are exempt. The second
# check lists what the baseline pack would let through; that pack reports the rest, so each is reported once.
apiVersion: usher/v1
kind: PodPolicy
metadata:
  name: pod-security-restricted-capabilities
spec:
  match:
    kinds: ["*"]
  checks:
    - containerFields: [securityContext.capabilities.drop]
      expression: value != null && 'ALL' in value || pod.spec.?os.?name.orValue('') == 'windows'
      message: must include ALL
    - containerFields:
        - securityContext.capabilities.add[]
      expression: >-
        !(value in ['AUDIT_WRITE', 'CHOWN', 'DAC_OVERRIDE', 'FOWNER', 'FSETID', 'KILL', 'MKNOD', 'SETFCAP',
        'SETGID', 'SETPCAP', 'SETUID', 'SYS_CHROOT'])
        || pod.spec.?os.?name.orValue('') == 'windows'
      message: the restricted level allows adding only NET_BIND_SERVICE
