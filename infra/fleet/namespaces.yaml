# For `usher check` and `usher test`. In a cluster, the API server matches selectors against the real labels.
apiVersion: v1
kind: Namespace
metadata:
  name: default
---
apiVersion: v1
kind: Namespace
metadata:
  name: batch
  labels: { workload: batch }
