# No Windows HostProcess containers, which run with the node's own privileges.
apiVersion: usher/v1
kind: PodPolicy
metadata:
  name: pod-security-baseline-host-process
spec:
  match:
    kinds: ["*"]
  checks:
    - podFields: [spec.securityContext.windowsOptions.hostProcess]
      containerFields: [securityContext.windowsOptions.hostProcess]
      expression: value != true
      message: must be unset or false
