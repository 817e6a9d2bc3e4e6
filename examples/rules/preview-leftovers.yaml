# Deletes what a preview environment left in other namespaces, once the environment is gone.
# Each leftover names its trigger in the sexton.dev/trigger-* annotations.
apiVersion: sexton.dev/v1alpha1
kind: CleanupRule
metadata:
  name: preview-leftovers
spec:
  mode: DryRun # Change to Enforce once "sexton deletions --state dry-run" looks right.
  match:
    kinds: [ConfigMap, Service, Deployment.apps]
    namespaces: [edge, "preview-*"]
  when:
    triggerGone: { from: Annotation }
  grace: 5m
