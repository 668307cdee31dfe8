# Probes and lifecycle hooks may not name a host, as the kubelet would call it from the node.
apiVersion: usher/v1
kind: PodPolicy
metadata:
  name: pod-security-baseline-host-probes
spec:
  match:
    kinds: ["*"]
  checks:
    - containerFields:
        - livenessProbe.httpGet.host
        - livenessProbe.tcpSocket.host
        - readinessProbe.httpGet.host
        - readinessProbe.tcpSocket.host
        - startupProbe.httpGet.host
        - startupProbe.tcpSocket.host
        - lifecycle.postStart.httpGet.host
        - lifecycle.postStart.tcpSocket.host
        - lifecycle.preStop.httpGet.host
        - lifecycle.preStop.tcpSocket.host
      expression: value in [null, '']
      message: must be unset or empty, which means the pod's own address
