apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
roleRef: { kind: ClusterRole, name: view }
subjects: [{ kind: User, name: a }]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: view }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
rules: [{ apiGroups: [""], resources: [pods], verbs: [get] }]
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
value: 100
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
preemptionPolicy: Never
---
apiVersion: node.k8s.io/v1
kind: RuntimeClass
handler: a
overhead: { podFixed: { cpu: 100m } }
---
apiVersion: v1
kind: ResourceQuota
spec: { hard: { pods: 5 }, scopes: [BestEffort, Terminating] }
---
apiVersion: v1
kind: ResourceQuota
spec:
  hard: { pods: 5 }
  scopeSelector: { matchExpressions: [{ scopeName: PriorityClass, operator: In, values: [a] }] }
---
apiVersion: v1
kind: Namespace
spec: { finalizers: [example.com/a] }
---
apiVersion: v1
kind: ServiceAccount
imagePullSecrets: [{ name: a }]
---
apiVersion: v1
kind: Node
spec: { unschedulable: true }
---
apiVersion: v1
kind: Node
spec: { podCIDR: 10.1.0.0/24, providerID: "cloud://a" }
---
apiVersion: v1
kind: Node
spec: { podCIDRs: [10.2.0.0/24, "fd02::/64"], externalID: a }
---
apiVersion: coordination.k8s.io/v1
kind: Lease
spec: { holderIdentity: a }
---
apiVersion: v1
kind: Event
involvedObject: { kind: Pod, name: a, namespace: default }
reason: Started
---
apiVersion: events.k8s.io/v1
kind: Event
eventTime: "2026-01-02T03:04:05.000000Z"
regarding: { kind: Pod, name: a, namespace: default }
reportingController: example.com/a
reportingInstance: a
action: Start
reason: Started
type: Normal
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: { name: widgets.example.com }
spec:
  group: example.com
  scope: Namespaced
  names: { kind: Widget, plural: widgets }
  versions:
    - { name: v1, served: true, storage: true, schema: { openAPIV3Schema: { type: object } } }
    - { name: v2, served: true, storage: false, schema: { openAPIV3Schema: { type: object } } }
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
webhooks:
  - name: a.example.com
    clientConfig: { service: { namespace: a, name: a } }
    rules: [{ operations: [CREATE], apiGroups: [none.example.com], apiVersions: [v1], resources: [widgets] }]
    sideEffects: None
    admissionReviewVersions: [v1]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
webhooks:
  - name: a.example.com
    clientConfig: { service: { namespace: a, name: a } }
    sideEffects: None
    admissionReviewVersions: [v1]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
spec:
  matchConstraints:
    resourceRules: [{ operations: [CREATE], apiGroups: [none.example.com], apiVersions: [v1], resources: [widgets] }]
  validations: [{ expression: "true" }]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
spec: { policyName: none, validationActions: [Deny], matchResources: {} }
---
apiVersion: resource.k8s.io/v1
kind: DeviceClass
spec: { selectors: [{ cel: { expression: "true" } }] }
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaim
spec:
  devices: { requests: [{ name: a, exactly: { deviceClassName: a } }] }
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
spec:
  metadata: { labels: { a: b } }
  spec:
    devices: { requests: [{ name: a, firstAvailable: [{ name: a, deviceClassName: a }] }] }
---
apiVersion: resource.k8s.io/v1
kind: ResourceSlice
spec: { driver: example.com, nodeName: a, pool: { name: a, resourceSliceCount: 1 }, devices: [{ name: a }] }
---
apiVersion: resource.k8s.io/v1
kind: ResourceSlice
spec: { driver: example.com, allNodes: true, pool: { name: a, resourceSliceCount: 1 } }
---
apiVersion: certificates.k8s.io/v1
kind: CertificateSigningRequest
spec:
  signerName: example.com/a
  usages: [client auth]
  request: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURSBSRVFVRVNULS0tLS0KTUlHTE1EOENBUUF3RERFS01BZ0dBMVVFQXd3QllUQXFNQVVHQXl0bGNBTWhBT1Yxdmx1QkVzT05jeCtRR2dqMgpwOFZWUi9mc1dDbUJTUUw3eFhkV0xtRjBvQUF3QlFZREsyVndBMEVBOUpKV3JpMUx6OE5WbE9FYkx3dTN1UnB3Clp1T1NtSDZHMHNNazg5bWxEbVk4dTFiYjdTZE1nZ1lhdk9XWnlUSmdTOXMxQ0s2dWhJTWpaZUJ3K2YyT0RRPT0KLS0tLS1FTkQgQ0VSVElGSUNBVEUgUkVRVUVTVC0tLS0tCg==
