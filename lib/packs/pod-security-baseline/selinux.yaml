# The SELinux type is one of those made for containers, and no SELinux user or role is set.
apiVersion: usher/v1
kind: PodPolicy
metadata:
  name: pod-security-baseline-selinux
spec:
  match:
    kinds: ["*"]
  checks:
    - podFields: [spec.securityContext.seLinuxOptions.type]
      containerFields: [securityContext.seLinuxOptions.type]
      expression: >-
        value in [null, '', 'container_t', 'container_init_t', 'container_kvm_t', 'container_engine_t']
      message: must be unset, container_t, container_init_t, container_kvm_t or container_engine_t
    - podFields:
        - spec.securityContext.seLinuxOptions.user
        - spec.securityContext.seLinuxOptions.role
      containerFields:
        - securityContext.seLinuxOptions.user
        - securityContext.seLinuxOptions.role
      expression: value in [null, '']
      message: must be unset or empty
