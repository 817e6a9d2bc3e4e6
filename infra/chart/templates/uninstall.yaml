{{- /*
Takes Sexton's finalizer off its triggers, which could otherwise never be deleted. It runs when the
pods have lost their rights, so none can put a finalizer back. So it needs rights of its own.
*/}}
{{- with .Values.rbac.finalize }}
{{- $name := printf "%s-uninstall" (include "sexton.name" $) }}
{{- $postgres := $.Values.postgres }}
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ $name }}
  namespace: {{ quote $.Release.Namespace }}
  labels: {{- include "sexton.labels" $ | nindent 4 }}
  annotations: {{- include "sexton.uninstallHook" $ | nindent 4 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ $name }}
  labels: {{- include "sexton.labels" $ | nindent 4 }}
  annotations: {{- include "sexton.uninstallHook" $ | nindent 4 }}
rules:
- { apiGroups: [""], resources: [namespaces], resourceNames: [kube-system], verbs: [get] }
{{- include "sexton.rules" (dict "kinds" . "verbs" "get, list, patch") }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: {{ $name }}
  labels: {{- include "sexton.labels" $ | nindent 4 }}
  annotations: {{- include "sexton.uninstallHook" $ | nindent 4 }}
{{ include "sexton.binding" (dict "role" $name "namespace" $.Release.Namespace "accounts" (list $name)) }}
{{- if and $.Values.networkPolicy.enabled $.Values.networkPolicy.egress }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: {{ $name }}
  namespace: {{ quote $.Release.Namespace }}
  labels: {{- include "sexton.labels" $ | nindent 4 }}
  annotations: {{- include "sexton.uninstallHook" $ | nindent 4 }}
spec:
  podSelector:
    matchLabels: {{- include "sexton.selector" $ | nindent 6 }}
  policyTypes: [Egress]
  egress: {{- toYaml $.Values.networkPolicy.egress | nindent 4 }}
{{- end }}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: {{ $name }}
  namespace: {{ quote $.Release.Namespace }}
  labels: {{- include "sexton.labels" $ | nindent 4 }}
  annotations:
    {{- include "sexton.uninstallHook" $ | nindent 4 }}
    helm.sh/hook-weight: "1"
spec:
  backoffLimit: 3
  template:
    metadata: {{- include "sexton.podMetadata" (dict "chart" $ "component" "uninstall") | nindent 6 }}
    spec:
      restartPolicy: Never
      serviceAccountName: {{ $name }}
      {{- include "sexton.pod" $ | nindent 6 }}
      containers:
        - {{ include "sexton.container" $ | indent 10 | trim }}
          args: [release-finalizers, --yes, --ignore-unknown, --allow-unrecorded, {{ join "," . | printf "--kinds=%s" | quote }}]
          # The store only takes the record. If it has gone first, the finalizers must still come off.
          env:
            {{- include "sexton.serverEnv" (dict "flag" "store" "values" $postgres "optional" true) | nindent 12 }}
            {{- with $.Values.extraEnv }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
          resources: {{- toYaml $.Values.roles.worker.resources | nindent 12 }}
      {{- with $postgres.caSecret }}
          volumeMounts:
            - { name: store-ca, mountPath: /etc/sexton/store-ca, readOnly: true }
      volumes:
        {{- include "sexton.secretVolume" (dict "name" "store-ca" "secret" . "key" $postgres.caKey "path" "ca.crt" "optional" true) | nindent 8 }}
      {{- end }}
{{- end }}
