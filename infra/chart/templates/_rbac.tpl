{{/* By name, as "*" would take in Secrets, and `get` on pods/exec and nodes/proxy. */}}
{{- define "sexton.coreResources" -}}
configmaps endpoints events limitranges namespaces nodes persistentvolumeclaims persistentvolumes pods podtemplates replicationcontrollers resourcequotas serviceaccounts services
{{- end }}

{{/* A rule with some `verbs` for each of some `kinds`, which are written as deployments.apps. */}}
{{- define "sexton.rules" -}}
{{- range .kinds }}
{{- $parts := splitList "." . }}
- apiGroups: [{{ rest $parts | join "." | quote }}]
  resources: [{{ print (first $parts) ($.subresource | default "") | quote }}]
  verbs: [{{ $.verbs }}]
{{- end }}
{{- end }}

{{- define "sexton.binding" -}}
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: {{ quote .role }} }
subjects:
  {{- range .accounts }}
  - { kind: ServiceAccount, namespace: {{ quote $.namespace }}, name: {{ quote . }} }
  {{- end }}
{{- end }}

{{/* Not empty if Sexton is to write Events. */}}
{{- define "sexton.writesEvents" -}}
{{- $rbac := .Values.rbac }}
{{- if kindIs "bool" .Values.events | ternary .Values.events (concat $rbac.delete $rbac.generate $rbac.finalize $rbac.status) }}yes{{ end }}
{{- end }}
