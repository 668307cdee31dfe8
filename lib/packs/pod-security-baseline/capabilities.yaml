# A container may add only the capabilities that container runtimes grant by default, less NET_RAW.
apiVersion: usher/v1
kind: PodPolicy
metadata:
  name: pod-security-baseline-capabilities
spec:
  match:
    kinds: ["*"]
  checks:
    - containerFields:
        - securityContext.capabilities.add[]
      expression: >-
        value in ['AUDIT_WRITE', 'CHOWN', 'DAC_OVERRIDE', 'FOWNER', 'FSETID', 'KILL', 'MKNOD', 'NET_BIND_SERVICE',
        'SETFCAP', 'SETGID', 'SETPCAP', 'SETUID', 'SYS_CHROOT']
      message: >-
        the baseline level allows adding only AUDIT_WRITE, CHOWN, DAC_OVERRIDE, FOWNER, FSETID, KILL, MKNOD,
        NET_BIND_SERVICE, SETFCAP, SETGID, SETPCAP, SETUID or SYS_CHROOT
