apiVersion: apps/v1
kind: Deployment
metadata: { name: web }
spec:
  selector: { matchLabels: { app: web } }
  template:
    metadata: { labels: { app: web } }
    spec:
      serviceAccountName: web
      containers:
        - name: web
          image: {{ .Values.image }}
          args: [--api-token=canary-in-an-argument]
          envFrom: [{ secretRef: { name: credentials } }]
      volumes:
        - { name: settings, configMap: { name: settings } }
        - { name: uploads, persistentVolumeClaim: { claimName: uploads } }
---
apiVersion: batch/v1
kind: Job
metadata: { name: migrate }
spec:
  template:
    spec: { restartPolicy: Never, containers: [{ name: migrate, image: "migrate:1" }] }
---
apiVersion: batch/v1
kind: CronJob
metadata: { name: report }
spec:
  schedule: {{ .Values.schedule | quote }}
  timeZone: UTC
  jobTemplate:
    spec:
      template:
        spec: { restartPolicy: Never, containers: [{ name: report, image: "report:1" }] }
