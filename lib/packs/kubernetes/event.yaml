# Through events.k8s.io, only the series and the metadata of an Event may change. The core API has no such rule.
apiVersion: usher/v1
kind: UpdatePolicy
metadata:
  name: kubernetes-event
  annotations: { usher/applies-to: manifests }
spec:
  match:
    kinds: [Event.events.k8s.io]
  message: Create a new Event.
  fields:
    action: Immutable
    deprecatedCount: Immutable
    deprecatedFirstTimestamp: Immutable
    deprecatedLastTimestamp: Immutable
    deprecatedSource: Immutable
    eventTime: Immutable
    note: Immutable
    reason: Immutable
    regarding: Immutable
    related: Immutable
    reportingController: Immutable
    reportingInstance: Immutable
    type: Immutable
