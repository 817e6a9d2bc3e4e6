# The least that Sexton needs to name who deleted an object. Give it to the API server with --audit-policy-file.
apiVersion: audit.k8s.io/v1
kind: Policy
omitStages: [RequestReceived]
rules:
  - level: None
    resources:
      - { group: "", resources: [events] }
      - { group: events.k8s.io, resources: [events] }
      - { group: coordination.k8s.io, resources: [leases] }
  # The bodies of these requests hold only their options, which say whether a request was a dry run.
  - level: Request
    verbs: [delete, deletecollection]
  - level: Request
    verbs: [create]
    resources: [{ group: "", resources: [pods/eviction] }]
  - level: None
