apiVersion: apps/v1
kind: Deployment
spec:
  selector: { matchLabels: { app: a } }
  template:
    metadata: { labels: { app: a, tier: db } }
    spec:
      containers: [{ name: app, image: "app:1", ports: [{ containerPort: 80 }] }]
---
apiVersion: apps/v1
kind: Deployment
spec:
  replicas: 2
  strategy: { type: Recreate }
  selector: { matchExpressions: [{ key: app, operator: In, values: [a, b] }] }
  template:
    metadata: { labels: { app: a, tier: db } }
    spec:
      serviceAccountName: app
      containers: [{ name: app, image: app, readinessProbe: { httpGet: { port: 80 } } }]
---
apiVersion: apps/v1
kind: DaemonSet
spec:
  selector: { matchLabels: { app: a } }
  template:
    metadata: { labels: { app: a, tier: db } }
    spec: { containers: [{ name: app, image: "app:1" }] }
---
apiVersion: apps/v1
kind: DaemonSet
spec:
  updateStrategy: { type: OnDelete }
  selector: { matchLabels: { app: a, tier: db } }
  template:
    metadata: { labels: { app: a, tier: db } }
    spec: { containers: [{ name: app, image: "app:2" }] }
---
apiVersion: apps/v1
kind: ReplicaSet
spec:
  selector: { matchLabels: { app: a, tier: db } }
  template:
    metadata: { labels: { app: a, tier: db } }
    spec: { containers: [{ name: app, image: "app:1" }] }
---
apiVersion: v1
kind: ReplicationController
spec:
  template:
    metadata: { labels: { app: a, tier: db } }
    spec: { containers: [{ name: app, image: "app:1" }] }
---
apiVersion: apps/v1
kind: StatefulSet
spec:
  serviceName: db
  selector: { matchLabels: { app: a } }
  template:
    metadata: { labels: { app: a, tier: db } }
    spec: { containers: [{ name: app, image: "app:1" }] }
  volumeClaimTemplates:
    - metadata: { name: data }
      spec: { accessModes: [ReadWriteOnce], storageClassName: fast, resources: { requests: { storage: 1024Gi } } }
    - metadata: { name: logs, labels: { a: b } }
      spec: { accessModes: [ReadWriteOnce], resources: { requests: { storage: 1Gi } } }
---
apiVersion: apps/v1
kind: StatefulSet
spec:
  podManagementPolicy: Parallel
  updateStrategy: { type: OnDelete }
  selector: { matchLabels: { app: a, tier: db } }
  template:
    metadata: { labels: { app: a, tier: db } }
    spec: { containers: [{ name: app, image: "app:1" }] }
---
apiVersion: apps/v1
kind: ControllerRevision
revision: 1
data: { replicas: 1, name: a }
---
apiVersion: batch/v1
kind: Job
spec:
  template:
    spec:
      restartPolicy: Never
      serviceAccountName: app
      containers:
        - name: app
          image: "app:1"
          env: [{ name: HEAP, value: 1024Mi }, { name: POD, valueFrom: { fieldRef: { fieldPath: metadata.name } } }]
          ports: [{ containerPort: 53 }, { containerPort: 54, protocol: UDP }]
          resources: { limits: { memory: 1024Mi, cpu: 0.5 } }
          livenessProbe: { httpGet: { port: 80 } }
          volumeMounts: [{ name: config, mountPath: /etc/app }]
        - { name: side, image: side }
      volumes: [{ name: config, configMap: { name: app } }, { name: scratch }]
---
apiVersion: batch/v1
kind: Job
spec:
  suspend: true
  template:
    metadata: { labels: { app: a } }
    spec:
      restartPolicy: Never
      nodeSelector: { pool: a }
      tolerations: [{ key: a, operator: Exists }]
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms: [{ matchExpressions: [{ key: zone, operator: In, values: [a] }] }]
      containers: [{ name: app, image: "app:1" }]
---
apiVersion: batch/v1
kind: Job
spec:
  suspend: true
  template:
    spec: { restartPolicy: Never, containers: [{ name: app, image: "app:1" }] }
status: { startTime: "2026-01-02T03:04:05Z" }
---
apiVersion: batch/v1
kind: Job
spec:
  completionMode: Indexed
  completions: 2
  parallelism: 1
  backoffLimitPerIndex: 1
  successPolicy: { rules: [{ succeededCount: 1 }] }
  podFailurePolicy: { rules: [{ action: Ignore, onPodConditions: [{ type: DisruptionTarget }] }] }
  template:
    spec: { restartPolicy: Never, containers: [{ name: app, image: "app:1" }] }
---
apiVersion: batch/v1
kind: Job
spec:
  manualSelector: true
  suspend: true
  managedBy: example.com/queue
  completionMode: Indexed
  completions: 1
  selector: { matchLabels: { app: a } }
  template:
    metadata: { labels: { app: a, job-name: a } }
    spec: { restartPolicy: OnFailure, containers: [{ name: app, image: "app:1" }] }
---
apiVersion: batch/v1
kind: CronJob
spec:
  schedule: "0 * * * *"
  jobTemplate:
    spec:
      template:
        spec: { restartPolicy: Never, containers: [{ name: app, image: "app:1" }] }
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
spec: { maxReplicas: 3, scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: a } }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
spec: { minAvailable: 1, selector: { matchExpressions: [{ key: app, operator: Exists }] } }
