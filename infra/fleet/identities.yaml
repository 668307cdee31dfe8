# These hashes are of no token, so they open nothing. Replace each document with what `usher token` prints.
apiVersion: usher/v1
kind: Cluster
metadata:
  name: prod-eu
  labels: { env: prod }
spec:
  tokens:
    - sha256: "0000000000000000000000000000000000000000000000000000000000000001"
---
apiVersion: usher/v1
kind: Cluster
metadata:
  name: staging
  labels: { env: staging }
spec:
  tokens:
    - sha256: "0000000000000000000000000000000000000000000000000000000000000002"
---
apiVersion: usher/v1
kind: Client
metadata:
  name: ci
spec:
  tokens:
    - sha256: "0000000000000000000000000000000000000000000000000000000000000003"
