# With these defaults, one pod records the cluster into a volume, and can change nothing in it.
# examples/production has the values for an install that enforces, and is highly available.

# Sexton's container image.
image:
  # Its name, with the registry.
  repository: sexton
  # If empty, the chart's appVersion is used.
  tag: ""
  # Pins the image, as in sha256:…
  digest: ""
  # Always, IfNotPresent or Never.
  pullPolicy: IfNotPresent

# As in a Pod's spec.
imagePullSecrets: []

# How much history to keep. Empty keeps it for ever.
retain: 14d

# Record Secrets, without their values. To do so, Sexton has to be allowed to read those values.
readSecrets: false

# age public keys to encrypt secret values to, so that `sexton restore` can bring them back.
# To cover Secrets themselves, set readSecrets too.
sealTo: []

# Kinds to record, as for --watch.
# In this list and the next five, give the group of a kind that is not installed yet.
watch: []
# Kinds to leave out on purpose, as for --ignore.
ignore: []
# More fields to keep out of the store, as for --redact.
redact: []
# Objects never to delete, as for --protect.
protect: []
# Objects to lift the default protection from, as for --unprotect.
unprotect: []
# Kinds not to list when looking for an object's dependents, as for --skip-lists.
skipLists: []

# Your own controllers, in TypeScript or JavaScript. For one that imports packages, build an image that has it,
# and give its whole path in `load`.
controllers:
  # The text of each file, under its name.
  files: {}
  # The files that export a controller.
  load: []

# Where to say that something needs a person.
notify:
  # The name of a Secret in the release's namespace.
  secret: ""
  # Post to a webhook. The Secret needs the keys `webhook` (the URL) and `signing-secret`.
  webhook: false
  # Post to Slack. The Secret needs the key `slack`.
  slack: false
  # Report deletions too.
  deletions: false
  # Report what expires within this long, such as 24h.
  expiring: ""

# Write Kubernetes Events on objects and rules. If null, this is on when the chart grants any write.
events: null

# Writes and live reads a second, for each pod.
qps: 50
# debug, info or warn.
logLevel: info
# More variables for every pod, as in a container's `env`. Each of Sexton's flags has a variable.
extraEnv: []

# The volume for the embedded store, which is used if there is no PostgreSQL. An uninstall leaves it.
storage:
  # The size of the claim.
  size: 10Gi
  # If empty, the cluster's default StorageClass is used.
  className: ""
  # Use this claim, and make no new one.
  existingClaim: ""

# Keep the store in PostgreSQL.
postgres:
  # The name of a Secret in the release's namespace that holds a postgres:// URL.
  secret: ""
  # The URL's key in that Secret.
  key: uri
  # The name of a Secret with a certificate authority. Sexton then requires TLS, and verifies the server.
  caSecret: ""
  # The authority's key in that Secret.
  caKey: ca.crt

# Keep the job queue in Redis or Valkey. Each role then becomes a Deployment of its own. This needs PostgreSQL.
redis:
  # The name of a Secret in the release's namespace that holds a redis:// or rediss:// URL.
  secret: ""
  # The URL's key in that Secret.
  key: uri
  # The name of a Secret with a certificate authority. Sexton then requires TLS, and verifies the server.
  caSecret: ""
  # The authority's key in that Secret.
  caKey: ca.crt

# Sexton may write only to the kinds in these lists. Name each kind as RBAC does, in the plural and with its
# group: configmaps, deployments.apps.
rbac:
  # If false, apply the roles that `sexton rbac` prints.
  create: true
  # The kinds that CleanupRules match. Grants delete.
  delete: []
  # The kinds that GenerateRules and controllers make. Grants create, patch and delete.
  generate: []
  # The kinds that GenerateRules and controllers match. Grants patch, for Sexton's finalizer. Needs PostgreSQL.
  finalize: []
  # The kinds whose status controllers set. Grants patch on the status.
  status: []

serviceAccount:
  # Annotations for Sexton's ServiceAccounts.
  annotations: {}

# For the one pod, if there is no Redis. These suit 10,000 objects: see docs/performance.md#size-an-installation.
resources:
  requests: { cpu: 100m, memory: 512Mi }

# The Deployments, if there is Redis.
roles:
  # Records the cluster. One leads, and the others stand by.
  watcher:
    replicas: 2
    resources:
      requests: { cpu: 100m, memory: 384Mi }
  # Makes the decisions. One leads, and the others stand by.
  planner:
    replicas: 2
    resources:
      requests: { cpu: 50m, memory: 256Mi }
  # Sends the writes.
  worker:
    replicas: 2
    resources:
      requests: { cpu: 50m, memory: 192Mi }
  # Serves the API and the console.
  api:
    replicas: 2
    resources:
      requests: { cpu: 50m, memory: 192Mi }

# Serve HTTPS. A renewed certificate is picked up with no restart.
tls:
  # The name of a Secret of the type kubernetes.io/tls.
  secret: ""

# Let the API server send audit events to /audit.
audit:
  # The name of a Secret with the token that it must send.
  secret: ""
  # The token's key in that Secret.
  key: token

networkPolicy:
  # Create a NetworkPolicy.
  enabled: false
  # Who may connect beside the release's own namespace, as NetworkPolicy peers. Add Prometheus.
  from: []
  # Egress rules, if that is to be limited too. Sexton needs DNS, the API server, PostgreSQL and Redis.
  egress: []

monitoring:
  # Create a ServiceMonitor for every pod's metrics. Needs the Prometheus Operator.
  serviceMonitor: false
  # Create a PrometheusRule with the alerts. Needs serviceMonitor.
  alerts: false
  # Create a ConfigMap with the label grafana_dashboard, which Grafana's sidecar looks for.
  dashboard: false
  # Labels for those three, so that your Prometheus selects them.
  labels: {}
  # Where docs/runbook.md can be read, for the alerts' links.
  runbookUrl: ""

# On OpenShift, set these three fields to null.
podSecurityContext:
  runAsUser: 1000
  runAsGroup: 1000
  fsGroup: 1000
# More annotations for the pods.
podAnnotations: {}
# More labels for the pods.
podLabels: {}
# As in a Pod's spec.
nodeSelector: {}
# As in a Pod's spec.
tolerations: []
# As in a Pod's spec.
affinity: {}
# As in a Pod's spec.
priorityClassName: ""
