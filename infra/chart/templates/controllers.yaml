{{- with .Values.controllers.files }}
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ include "sexton.name" $ }}-controllers
  namespace: {{ quote $.Release.Namespace }}
  labels: {{- include "sexton.labels" $ | nindent 4 }}
data: {{ toJson . }}
{{- end }}
