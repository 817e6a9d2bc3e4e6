{{- $name := include "sexton.name" . }}
{{- $values := .Values }}
{{- $scheme := empty $values.tls.secret | ternary "HTTP" "HTTPS" }}
{{- range $component, $settings := include "sexton.components" . | fromYaml }}
{{- $isAll := eq $component "all" }}
{{- $hasQueue := has $component (list "planner" "worker") }}
{{- $controllers := eq $component "api" | ternary dict $values.controllers }}
{{- $notify := has $component (list "all" "planner") | ternary $values.notify dict }}
{{- $takesAudit := and $values.audit.secret (has $component (list "all" "api")) }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ $isAll | ternary $name (printf "%s-%s" $name $component) }}
  namespace: {{ quote $.Release.Namespace }}
  labels:
    {{- include "sexton.labels" $ | nindent 4 }}
    app.kubernetes.io/component: {{ $component }}
spec:
  replicas: {{ $settings.replicas }}
  {{- if $isAll }}
  # Two would contend for the volume, or each have a queue of its own.
  strategy: { type: Recreate }
  {{- end }}
  selector:
    matchLabels:
      {{- include "sexton.selector" $ | nindent 6 }}
      app.kubernetes.io/component: {{ $component }}
  template:
    metadata: {{- include "sexton.podMetadata" (dict "chart" $ "component" $component) | nindent 6 }}
    spec:
      serviceAccountName: {{ eq $component "worker" | ternary (include "sexton.writer" $) $name }}
      {{- include "sexton.pod" $ | nindent 6 }}
      {{- if not $isAll }}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              {{- include "sexton.selector" $ | nindent 14 }}
              app.kubernetes.io/component: {{ $component }}
      {{- end }}
      containers:
        - {{ include "sexton.container" $ | indent 10 | trim }}
          args:
            - run
            - --listen=0.0.0.0:7171
            - --auth=kubernetes
            - --qps={{ $values.qps }}
            - --log-level={{ $values.logLevel }}
            {{- if not $isAll }}
            - --roles={{ $component }}
            {{- end }}
            {{- if has $component (list "all" "watcher") }}
            {{- if include "sexton.writesEvents" $ }}
            - --events
            {{- end }}
            {{- $lists := dict
              "retain" (list $values.retain | compact)
              "watch" $values.watch
              "ignore" ($values.readSecrets | ternary $values.ignore (append $values.ignore "secrets"))
              "redact" $values.redact
              "seal-to" $values.sealTo
              "protect" $values.protect
              "unprotect" $values.unprotect
              "skip-lists" $values.skipLists }}
            {{- range $flag, $list := $lists }}
            {{- range $list }}
            - {{ printf "--%s=%s" $flag . | quote }}
            {{- end }}
            {{- end }}
            {{- end }}
            {{- if $notify.webhook }}
            - --notify-secret-file=/etc/sexton/notify/secret
            {{- end }}
            {{- if $notify.deletions }}
            - --notify-deletions
            {{- end }}
            {{- with $notify.expiring }}
            - --notify-expiring={{ . }}
            {{- end }}
            {{- range $controllers.load }}
            - --controller={{ hasPrefix "/" . | ternary . (print "/etc/sexton/controllers/" .) }}
            {{- end }}
            {{- if $values.tls.secret }}
            - --tls-cert=/etc/sexton/tls/tls.crt
            - --tls-key=/etc/sexton/tls/tls.key
            {{- end }}
            {{- if $takesAudit }}
            - --audit-token-file=/etc/sexton/audit/token
            {{- end }}
          env:
            {{- if $values.postgres.secret }}
            {{- include "sexton.serverEnv" (dict "flag" "store" "values" $values.postgres "optional" false) | nindent 12 }}
            {{- else }}
            - { name: SEXTON_STORE, value: /var/lib/sexton/store }
            {{- end }}
            {{- if $hasQueue }}
            {{- include "sexton.serverEnv" (dict "flag" "redis" "values" $values.redis "optional" false) | nindent 12 }}
            {{- end }}
            {{- range $receiver := list "webhook" "slack" }}
            {{- if get $notify $receiver }}
            - name: SEXTON_NOTIFY_{{ upper $receiver }}
              valueFrom:
                secretKeyRef: { name: {{ quote $notify.secret }}, key: {{ $receiver }} }
            {{- end }}
            {{- end }}
            {{- with $controllers.files }}
            # Code is loaded once, so new code needs new pods.
            - { name: CONTROLLERS_CHECKSUM, value: {{ toJson . | sha256sum | quote }} }
            {{- end }}
            {{- with $values.extraEnv }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
          ports:
            - { name: http, containerPort: 7171 }
          startupProbe:
            httpGet: { path: /healthz, port: http, scheme: {{ $scheme }} }
            periodSeconds: 3
            timeoutSeconds: 3
            failureThreshold: 200
          livenessProbe:
            httpGet: { path: /healthz, port: http, scheme: {{ $scheme }} }
            timeoutSeconds: 10
            failureThreshold: 6
          readinessProbe:
            httpGet: { path: /readyz, port: http, scheme: {{ $scheme }} }
            timeoutSeconds: 10
          resources: {{- toYaml $settings.resources | nindent 12 }}
          volumeMounts:
            - { name: tmp, mountPath: /tmp }
            {{- if not $values.postgres.secret }}
            - { name: store, mountPath: /var/lib/sexton }
            {{- end }}
            {{- range $volume, $isWanted := dict
              "store-ca" $values.postgres.caSecret
              "redis-ca" (and $hasQueue $values.redis.caSecret)
              "controllers" $controllers.files
              "notify" $notify.webhook
              "tls" $values.tls.secret
              "audit" $takesAudit }}
            {{- if $isWanted }}
            - { name: {{ $volume }}, mountPath: /etc/sexton/{{ $volume }}, readOnly: true }
            {{- end }}
            {{- end }}
      volumes:
        - { name: tmp, emptyDir: {} }
        {{- if not $values.postgres.secret }}
        - name: store
          persistentVolumeClaim: { claimName: {{ $values.storage.existingClaim | default $name | quote }} }
        {{- end }}
        {{- with $values.postgres.caSecret }}
        {{- include "sexton.secretVolume" (dict "name" "store-ca" "secret" . "key" $values.postgres.caKey "path" "ca.crt") | nindent 8 }}
        {{- end }}
        {{- with and $hasQueue $values.redis.caSecret }}
        {{- include "sexton.secretVolume" (dict "name" "redis-ca" "secret" . "key" $values.redis.caKey "path" "ca.crt") | nindent 8 }}
        {{- end }}
        {{- if $notify.webhook }}
        {{- include "sexton.secretVolume" (dict "name" "notify" "secret" $notify.secret "key" "signing-secret" "path" "secret") | nindent 8 }}
        {{- end }}
        {{- if $controllers.files }}
        - { name: controllers, configMap: { name: {{ $name }}-controllers } }
        {{- end }}
        {{- with $values.tls.secret }}
        - { name: tls, secret: { secretName: {{ quote . }} } }
        {{- end }}
        {{- if $takesAudit }}
        {{- include "sexton.secretVolume" (dict "name" "audit" "secret" $values.audit.secret "key" $values.audit.key "path" "token") | nindent 8 }}
        {{- end }}
{{- end }}
