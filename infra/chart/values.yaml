# With these defaults, one pod records the cluster into a volume, and can change nothing in it.
# examples/production has the values for an install that enforces, and is highly available.

image:
  repository: sexton
  # Default: the chart's appVersion.
  tag: ""
  # To pin it: sha256:…
  digest: ""
  pullPolicy: IfNotPresent
imagePullSecrets: []

# How much history to keep. Empty keeps it for ever.
retain: 14d

# Record Secrets, without their values. To do so, Sexton has to be allowed to read those values.
readSecrets: false

# age public keys. Each secret value that Sexton reads is also stored encrypted to them, so that `sexton restore`
# can bring it back. To cover Secrets themselves, set readSecrets too.
sealTo: []

# As the flags of `sexton run`: --watch, --ignore, --redact, --protect, --unprotect and --skip-lists.
# A kind that the cluster lacks takes effect when it is installed. Write such a kind with its group.
watch: []
ignore: []
redact: []
protect: []
unprotect: []
skipLists: []

# Controllers in TypeScript or JavaScript. `files` has the text of each file under its name, and `load` names those that
# export a controller. For one that imports packages, build an image that has it, and give its whole path in `load`.
controllers:
  files: {}
  load: []

# Where to say that something needs a person. `secret` names a Secret in the release's namespace. For the webhook it has the keys
# `webhook` (the URL) and `signing-secret`, and for Slack the key `slack`.
notify:
  secret: ""
  webhook: false
  slack: false
  # Tell of deletions too; and of what expires within this long, such as 24h.
  deletions: false
  expiring: ""

# Kubernetes Events on objects and rules. Default: on if the chart grants any write.
events: null

# Writes and live reads a second, for each pod.
qps: 50
logLevel: info
# For every pod, as in a container's `env`. Each flag has a variable.
extraEnv: []

# The embedded store's volume, if there is no PostgreSQL. An uninstall leaves it.
storage:
  size: 10Gi
  # Default: the cluster's default class.
  className: ""
  existingClaim: ""

# `secret` names a Secret in the release's namespace that has a postgres:// URL under `key`.
# With `caSecret`, the connection must be over TLS, to a server that this authority vouches for.
postgres:
  secret: ""
  key: uri
  caSecret: ""
  caKey: ca.crt

# The same for Redis or Valkey. With it, each role is a Deployment of its own.
redis:
  secret: ""
  key: uri
  caSecret: ""
  caKey: ca.crt

rbac:
  # If false, apply the roles that `sexton rbac` prints.
  create: true
  # The only write rights that Sexton gets. `finalize` needs PostgreSQL. Name each kind as RBAC does,
  # in the plural and with its group: configmaps, deployments.apps.
  # What CleanupRules match: delete.
  delete: []
  # What GenerateRules and controllers make: create, patch and delete.
  generate: []
  # What they match: patch, for Sexton's finalizer. An uninstall takes it off these.
  finalize: []
  # What controllers set the status of.
  status: []

serviceAccount:
  annotations: {}

# Of the one pod, if there is no Redis. These suit 10,000 objects: see docs/performance.md#sizing.
resources:
  requests: { cpu: 100m, memory: 512Mi }

# With Redis. One watcher and one planner lead, and the others stand by.
roles:
  watcher:
    replicas: 2
    resources:
      requests: { cpu: 100m, memory: 384Mi }
  planner:
    replicas: 2
    resources:
      requests: { cpu: 50m, memory: 256Mi }
  worker:
    replicas: 2
    resources:
      requests: { cpu: 50m, memory: 192Mi }
  api:
    replicas: 2
    resources:
      requests: { cpu: 50m, memory: 192Mi }

# A Secret of the type kubernetes.io/tls, to serve HTTPS. A renewed certificate is picked up with no restart.
tls:
  secret: ""

# A Secret with the token under which the API server may send audit events to /audit.
audit:
  secret: ""
  key: token

networkPolicy:
  enabled: false
  # Who may connect, beside the release's own namespace: peers as in a NetworkPolicy. Add Prometheus.
  from: []
  # Egress rules, if that is to be limited too. Sexton needs DNS, the API server, PostgreSQL and Redis.
  egress: []

monitoring:
  # These two need the Prometheus Operator.
  serviceMonitor: false
  alerts: false
  # A ConfigMap with the label grafana_dashboard, which Grafana's sidecar looks for.
  dashboard: false
  # For the three, so that your Prometheus selects them.
  labels: {}
  # Where docs/runbook.md can be read, for the alerts' links.
  runbookUrl: ""

# On OpenShift, set these three to null.
podSecurityContext:
  runAsUser: 1000
  runAsGroup: 1000
  fsGroup: 1000
podAnnotations: {}
podLabels: {}
nodeSelector: {}
tolerations: []
affinity: {}
priorityClassName: ""
