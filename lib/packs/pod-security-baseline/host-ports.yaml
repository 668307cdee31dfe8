# A container may not bind a port of the node.
apiVersion: usher/v1
kind: PodPolicy
metadata:
  name: pod-security-baseline-host-ports
spec:
  match:
    kinds: ["*"]
  checks:
    - containerFields:
        - ports[].hostPort
      expression: value in [null, 0]
      message: must be unset or 0
