{{- $name := include "sexton.name" . }}
{{- $rbac := .Values.rbac }}
{{- $writes := concat $rbac.delete $rbac.generate $rbac.finalize $rbac.status | uniq }}
{{- $writer := include "sexton.writer" . }}
{{- $accounts := list $name $writer | uniq }}
{{- range $accounts }}
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ . }}
  namespace: {{ quote $.Release.Namespace }}
  labels: {{- include "sexton.labels" $ | nindent 4 }}
  {{- with $.Values.serviceAccount.annotations }}
  annotations: {{- toYaml . | nindent 4 }}
  {{- end }}
{{- end }}
{{- if $rbac.create }}

{{- /* RBAC cannot say "every group but the core one", so these are the cluster's groups as of this release. */}}
{{- $groups := list }}
{{- range .Capabilities.APIVersions }}
{{- $parts := splitList "/" . }}
{{- if and (gt (len $parts) 1) (ne (first $parts) "v1") }}
{{- $groups = append $groups (first $parts) }}
{{- end }}
{{- end }}

{{- /* `get` on "*" covers subresources. An aggregated API's can be consoles and proxies, so those get none. */}}
{{- $localGroups := list "apiextensions.k8s.io" "apiregistration.k8s.io" "apps" "autoscaling" "batch" "networking.k8s.io" "policy" "rbac.authorization.k8s.io" }}
{{- range (lookup "apiregistration.k8s.io/v1" "APIService" "" "").items }}
{{- if and .spec.group (not .spec.service) (ne .spec.group "sexton.dev") }}
{{- $localGroups = append $localGroups .spec.group }}
{{- end }}
{{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ $name }}-read
  labels: {{- include "sexton.labels" . | nindent 4 }}
rules:
  - apiGroups: [""]
    resources: [{{ include "sexton.coreResources" . | replace " " ", " }}{{ if .Values.readSecrets }}, secrets{{ end }}]
    verbs: [get, list, watch]
  - apiGroups: {{ .Values.readSecrets | ternary (list "*") ($groups | uniq | sortAlpha) | toJson }}
    resources: ["*"]
    verbs: [list, watch]
  - apiGroups: {{ $localGroups | uniq | sortAlpha | toJson }}
    resources: ["*"]
    verbs: [get, list, watch]
  - apiGroups: [sexton.dev]
    resources: [cleanuprules, generaterules]
    verbs: [get, list, watch]
  - apiGroups: [sexton.dev]
    resources: [cleanuprules/status, generaterules/status]
    verbs: [patch]
  {{- if include "sexton.writesEvents" . }}
  - apiGroups: [""]
    resources: [events]
    verbs: [create, patch]
  {{- end }}
  {{- with $writes }}
  {{- include "sexton.rules" (dict "kinds" . "verbs" "get, list, watch") | trim | nindent 2 }}
  {{- end }}
{{- $roles := dict "read" (printf "%s-read" $name) "review-tokens" "system:auth-delegator" }}
{{- if $writes }}
{{- $_ := set $roles "write" (printf "%s-write" $name) }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ $name }}-write
  labels: {{- include "sexton.labels" . | nindent 4 }}
rules:
{{- include "sexton.rules" (dict "kinds" $rbac.delete "verbs" "delete") }}
{{- include "sexton.rules" (dict "kinds" $rbac.generate "verbs" "create, patch, delete") }}
{{- include "sexton.rules" (dict "kinds" $rbac.finalize "verbs" "patch") }}
{{- include "sexton.rules" (dict "kinds" $rbac.status "verbs" "patch" "subresource" "/status") }}
{{- end }}
{{- range $purpose, $role := $roles }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: {{ $name }}-{{ $purpose }}
  labels: {{- include "sexton.labels" $ | nindent 4 }}
{{ include "sexton.binding" (dict "role" $role "namespace" $.Release.Namespace "accounts" (eq $purpose "write" | ternary (list $writer) $accounts)) }}
{{- end }}
{{- end }}
