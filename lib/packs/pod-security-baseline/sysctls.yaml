# A pod may set only the sysctls that cannot affect the node or other pods.
apiVersion: usher/v1
kind: PodPolicy
metadata:
  name: pod-security-baseline-sysctls
spec:
  match:
    kinds: ["*"]
  checks:
    - podFields:
        - spec.securityContext.sysctls[].name
      expression: >-
        value in ['kernel.shm_rmid_forced', 'net.ipv4.ip_local_port_range', 'net.ipv4.ip_local_reserved_ports',
        'net.ipv4.ip_unprivileged_port_start', 'net.ipv4.ping_group_range', 'net.ipv4.tcp_fin_timeout',
        'net.ipv4.tcp_keepalive_intvl', 'net.ipv4.tcp_keepalive_probes', 'net.ipv4.tcp_keepalive_time',
        'net.ipv4.tcp_rmem', 'net.ipv4.tcp_syncookies', 'net.ipv4.tcp_wmem']
      message: >-
        must be kernel.shm_rmid_forced, net.ipv4.ip_local_port_range, net.ipv4.ip_local_reserved_ports,
        net.ipv4.ip_unprivileged_port_start, net.ipv4.ping_group_range, net.ipv4.tcp_fin_timeout,
        net.ipv4.tcp_keepalive_intvl, net.ipv4.tcp_keepalive_probes, net.ipv4.tcp_keepalive_time, net.ipv4.tcp_rmem,
        net.ipv4.tcp_syncookies or net.ipv4.tcp_wmem
