apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: { name: pod-checks }
spec:
  matchConstraints:
    resourceRules:
      - { apiGroups: [""], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [pods] }
  variables:
    - name: cs
      expression: "object.spec.containers + object.spec.?initContainers.orValue([])"
  validations:
    - message: privileged
      expression: "variables.cs.all(c, c.?securityContext.?privileged.orValue(false) == false)"
    - message: hostPath
      expression: "object.spec.?volumes.orValue([]).all(v, !has(v.hostPath))"
    - message: hostNetwork
      expression: "object.spec.?hostNetwork.orValue(false) == false"
    - message: limits
      expression: "variables.cs.all(c, has(c.resources) && has(c.resources.limits) && has(c.resources.limits.cpu) && has(c.resources.limits.memory))"
    - message: memory
      expression: "variables.cs.all(c, quantity(c.?resources.?limits.?memory.orValue('0')).compareTo(quantity('2Gi')) <= 0)"
    - message: registry
      expression: "variables.cs.all(c, c.image.startsWith('registry.example.com/'))"
    - message: latest
      expression: "variables.cs.all(c, !c.image.endsWith(':latest'))"
    - message: label
      expression: "has(object.metadata.labels) && 'team' in object.metadata.labels"
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: { name: pod-checks }
spec: { policyName: pod-checks, validationActions: [Deny] }
