apiVersion: v1
kind: Secret
metadata: { name: credentials }
stringData: { password: canary-in-a-secret }
---
apiVersion: v1
kind: ConfigMap
metadata: { name: settings }
data:
  app.yaml: "colour: red\npassword: canary-in-a-file\n"
---
apiVersion: v1
kind: ServiceAccount
metadata: { name: web }
---
apiVersion: v1
kind: Secret
metadata:
  name: web-token
  annotations: { kubernetes.io/service-account.name: web }
type: kubernetes.io/service-account-token
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: { name: {{ .Release.Namespace }} }
rules: [{ apiGroups: [""], resources: [nodes], verbs: [get] }]
