apiVersion: v1
kind: Pod
spec:
  containers: [{ name: app, image: "app:1" }]
---
apiVersion: v1
kind: Pod
metadata:
  annotations: { container.apparmor.security.beta.kubernetes.io/app: runtime/default }
spec:
  activeDeadlineSeconds: 30
  nodeSelector: { pool: a }
  tolerations:
    - { key: a, operator: Exists, effect: NoExecute, tolerationSeconds: 5 }
    - { key: b, value: b }
  initContainers: [{ name: init, image: init }]
  containers:
    - { name: app, image: "app:1", ports: [{ containerPort: 80 }], resources: { limits: { memory: 1024Mi, cpu: 0.5 } } }
    - { name: side, image: "side:1", env: [{ name: A, value: a }, { name: B, value: b }] }
---
apiVersion: v1
kind: Pod
spec:
  schedulingGates: [{ name: a }, { name: b }]
  nodeSelector: { pool: a }
  affinity:
    nodeAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        nodeSelectorTerms:
          - matchExpressions: [{ key: zone, operator: In, values: [a] }, { key: disk, operator: Exists }]
          - matchFields: [{ key: metadata.name, operator: In, values: [a] }]
  containers: [{ name: app, image: "app:1" }]
---
apiVersion: v1
kind: Pod
spec:
  schedulingGates: [{ name: a }]
  tolerations: [{ operator: Exists }]
  containers: [{ name: app, image: "app:1" }]
---
apiVersion: v1
kind: Pod
spec:
  hostNetwork: true
  resources: { limits: { cpu: 2 } }
  affinity:
    podAntiAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        [{ topologyKey: zone, labelSelector: { matchLabels: { app: a } } }]
  containers: [{ name: app, image: app, ports: [{ containerPort: 80 }], resources: { requests: { cpu: 1 } } }]
---
apiVersion: v1
kind: PodTemplate
template:
  spec: { containers: [{ name: app, image: "app:1" }] }
---
apiVersion: v1
kind: Pod
metadata: { labels: { app: a } }
spec:
  topologySpreadConstraints:
    - { maxSkew: 1, topologyKey: zone, whenUnsatisfiable: DoNotSchedule, labelSelector: {}, matchLabelKeys: [app] }
  containers: [{ name: app, image: "app:1" }]
---
# The server refuses even this very manifest, as applying it takes out the requirement that it added.
apiVersion: v1
kind: Pod
metadata: { labels: { app: a } }
spec:
  affinity:
    podAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        [{ topologyKey: zone, labelSelector: {}, mismatchLabelKeys: [app] }]
  containers: [{ name: app, image: "app:1" }]
