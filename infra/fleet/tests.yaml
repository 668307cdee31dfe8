apiVersion: usher/v1
kind: Test
metadata:
  name: fleet
spec:
  cases:
    - name: production refuses latest
      cluster: prod-eu
      object: &pod
        apiVersion: v1
        kind: Pod
        metadata: { name: web }
        spec: { containers: [{ name: web, image: "nginx:latest" }] }
      expect:
        allowed: false
        findings: [{ policy: pinned-images }]
    - name: staging does not
      cluster: staging
      object: *pod
      expect: { allowed: true, mutated: {} }
    - name: a batch pod tolerates spot nodes
      cluster: prod-eu
      object:
        apiVersion: v1
        kind: Pod
        metadata: { name: report, namespace: batch }
        spec: { containers: [{ name: report, image: "report:1.2" }] }
      expect:
        allowed: true
        mutated:
          spec.tolerations: [{ key: example.com/spot, operator: Exists, effect: NoSchedule }]
    - name: an owner stays
      cluster: staging
      oldObject: { apiVersion: apps/v1, kind: Deployment, metadata: { name: web, labels: { example.com/owner: shop } } }
      object: { apiVersion: apps/v1, kind: Deployment, metadata: { name: web, labels: { example.com/owner: search } } }
      expect:
        allowed: false
        findings: [{ policy: keep-owner }]
