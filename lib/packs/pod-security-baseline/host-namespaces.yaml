# A pod may not share the node's network, process or IPC namespace.
apiVersion: usher/v1
kind: PodPolicy
metadata:
  name: pod-security-baseline-host-namespaces
spec:
  match:
    kinds: ["*"]
  checks:
    - podFields:
        - spec.hostNetwork
        - spec.hostPID
        - spec.hostIPC
      expression: value != true
      message: must be unset or false
