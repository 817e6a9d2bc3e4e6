apiVersion: v1
kind: Service
metadata: { name: web }
spec:
  type: NodePort
  selector: { app: web }
  ports: [{ name: given, port: 80 }, { name: chosen, port: 443, nodePort: {{ .Values.nodePort }} }]
---
apiVersion: v1
kind: Service
metadata: { name: db }
spec: { clusterIP: None, selector: { app: db }, ports: [{ port: 5432 }] }
---
apiVersion: v1
kind: Service
metadata: { name: mainframe }
spec: { clusterIP: {{ .Values.clusterIP }}, ports: [{ port: 23 }] }
---
apiVersion: v1
kind: Endpoints
metadata: { name: mainframe }
subsets: [{ addresses: [{ ip: 192.0.2.1 }], ports: [{ port: 23 }] }]
---
apiVersion: discovery.k8s.io/v1
kind: EndpointSlice
metadata:
  name: mainframe-spare
  labels: { kubernetes.io/service-name: mainframe }
addressType: IPv4
endpoints: [{ addresses: [192.0.2.2] }]
ports: [{ port: 23 }]
