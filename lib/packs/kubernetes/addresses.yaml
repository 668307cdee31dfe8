# An EndpointSlice keeps its address type and an IPAddress its parent. A ServiceCIDR may only gain a second family.
apiVersion: usher/v1
kind: UpdatePolicy
metadata:
  name: kubernetes-endpoint-slice-address-type
  annotations: { usher/applies-to: manifests }
spec:
  match:
    kinds: [EndpointSlice]
  message: Delete the EndpointSlice and create it again, or give the new one another name.
  fields:
    addressType: Immutable
---
apiVersion: usher/v1
kind: UpdatePolicy
metadata:
  name: kubernetes-ip-address-parent
  annotations: { usher/applies-to: manifests }
spec:
  match:
    kinds: [IPAddress]
  message: Delete the IPAddress and create it again.
  fields:
    spec.parentRef: Immutable
---
apiVersion: usher/v1
kind: UpdatePolicy
metadata:
  name: kubernetes-service-cidr
  annotations: { usher/applies-to: manifests }
spec:
  match:
    kinds: [ServiceCIDR]
  message: Add another ServiceCIDR for the new range.
  fields:
    spec.cidrs: AppendOnly
