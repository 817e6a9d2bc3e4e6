{{- /* What the schema cannot say, or could only say obscurely. */}}
{{- $rbac := .Values.rbac }}
{{- $writes := concat $rbac.delete $rbac.generate $rbac.finalize $rbac.status }}
{{- if and $rbac.finalize (not .Values.postgres.secret) }}
{{- fail "rbac.finalize needs postgres.secret: the Job that takes Sexton's finalizers off at an uninstall cannot record that in the pod's embedded store." }}
{{- end }}
{{- if and $writes (not $rbac.create) }}
{{- fail "With rbac.create off, the lists under rbac would grant nothing. Leave them empty: --set-json 'rbac.delete=[]'" }}
{{- end }}
{{- if and (or .Values.redis.secret .Values.postgres.caSecret) (not .Values.postgres.secret) }}
{{- fail "redis.secret and postgres.caSecret need postgres.secret." }}
{{- end }}
{{- range $writes }}
{{- if eq . "secrets" }}
{{- if not $.Values.readSecrets }}
{{- fail "Sexton writes only what it can see. To list secrets under rbac, set readSecrets too." }}
{{- end }}
{{- else if not (or (contains "." .) (has . (include "sexton.coreResources" $ | splitList " "))) }}
{{- fail (printf "Under rbac, %q is no resource of the core group. Write the plural with its group, as in configmaps or deployments.apps." .) }}
{{- end }}
{{- end }}
{{- range .Values.controllers.load }}
{{- if not (or (hasPrefix "/" .) (hasKey $.Values.controllers.files .)) }}
{{- fail (printf "controllers.load has %q, which is not in controllers.files. For a file in the image, give its whole path." .) }}
{{- end }}
{{- end }}
{{- if and .Values.controllers.files (not .Values.controllers.load) }}
{{- fail "controllers.files needs controllers.load, to say which of the files export a controller." }}
{{- end }}
{{- $notify := .Values.notify }}
{{- if and (or $notify.secret $notify.webhook $notify.slack $notify.deletions $notify.expiring) (not (and $notify.secret (or $notify.webhook $notify.slack))) }}
{{- fail "To notify anyone, set notify.secret, and notify.webhook or notify.slack." }}
{{- end }}
{{- if kindIs "float64" .Values.image.tag }}
{{- fail "Put image.tag in quotes. YAML has read it as a number, which may be spelled otherwise." }}
{{- end }}
{{- if and .Values.retain (not (regexMatch "[1-9]" .Values.retain)) }}
{{- fail "retain must be more than nothing. To keep everything, leave it empty." }}
{{- end }}
{{- if and .Values.monitoring.alerts (not .Values.monitoring.serviceMonitor) }}
{{- fail "monitoring.alerts needs monitoring.serviceMonitor. If you scrape Sexton in another way, load files/alerts.yaml yourself." }}
{{- end }}
