# No volume may mount a path of the node.
apiVersion: usher/v1
kind: PodPolicy
metadata:
  name: pod-security-baseline-host-path-volumes
spec:
  match:
    kinds: ["*"]
  checks:
    - podFields:
        - spec.volumes[].hostPath
      expression: value == null
      message: must be unset; use another type of volume, such as emptyDir or persistentVolumeClaim
