apiVersion: v1
kind: Service
spec: { selector: { app: a }, ports: [{ port: 80 }] }
---
apiVersion: v1
kind: Service
spec: { clusterIP: None, selector: { app: a }, ports: [{ name: a, port: 80 }, { name: b, port: 81 }] }
---
apiVersion: v1
kind: Service
spec: { clusterIP: None }
---
apiVersion: v1
kind: Service
spec:
  { type: NodePort, clusterIP: 10.96.0.20, sessionAffinity: ClientIP, ports: [{ name: a, port: 80, nodePort: 30020 }] }
---
apiVersion: v1
kind: Service
spec:
  type: LoadBalancer
  loadBalancerClass: example.com/a
  externalTrafficPolicy: Local
  ports: [{ name: a, port: 80 }, { name: b, port: 81 }]
---
apiVersion: v1
kind: Service
spec:
  type: LoadBalancer
  externalTrafficPolicy: Local
  healthCheckNodePort: 30021
  ipFamilies: [IPv4]
  ports: [{ port: 80 }]
---
apiVersion: v1
kind: Service
spec:
  ipFamilyPolicy: RequireDualStack
  clusterIP: 10.96.0.22
  clusterIPs: [10.96.0.22, "fd00::22"]
  ports: [{ port: 80 }]
---
apiVersion: v1
kind: Service
spec: { ipFamilyPolicy: PreferDualStack, ipFamilies: [IPv6, IPv4], ports: [{ port: 80 }] }
---
apiVersion: v1
kind: Service
spec: { type: ExternalName, externalName: db.example.com, ports: [{ port: 80 }] }
---
apiVersion: v1
kind: Endpoints
subsets: [{ addresses: [{ ip: 10.1.0.1, nodeName: a }], ports: [{ port: 80 }] }]
---
apiVersion: discovery.k8s.io/v1
kind: EndpointSlice
addressType: IPv4
ports: [{ port: 80 }]
---
apiVersion: networking.k8s.io/v1
kind: Ingress
spec: { ingressClassName: a, defaultBackend: { service: { name: a, port: { number: 80 } } } }
---
apiVersion: networking.k8s.io/v1
kind: IngressClass
spec: { controller: example.com/a, parameters: { kind: Widget, name: a } }
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
spec: { podSelector: {}, egress: [{ ports: [{ port: 53 }] }] }
---
# A dry run checks an address against any one range, so each of these holds the addresses above.
apiVersion: networking.k8s.io/v1
kind: ServiceCIDR
spec: { cidrs: [10.96.0.0/24] }
---
apiVersion: networking.k8s.io/v1
kind: ServiceCIDR
spec: { cidrs: [10.96.0.0/23, "fd00::/120"] }
---
apiVersion: networking.k8s.io/v1
kind: IPAddress
metadata: { name: 10.99.0.1 }
spec: { parentRef: { resource: widgets, name: a } }
