# Deletes a preview environment's Namespace when the life that it asks for is over:
#   kubectl annotate namespace preview-42 sexton.dev/ttl=3d
apiVersion: sexton.dev/v1alpha1
kind: CleanupRule
metadata:
  name: preview-environments
spec:
  mode: DryRun # Change to Enforce once "sexton deletions --state dry-run,held" looks right.
  match:
    # A Namespace with a claim in it is held, unless the rule names that kind too.
    kinds: [Namespace, PersistentVolumeClaim]
    namespaces: ["preview-*"]
  when:
    expired: { from: Metadata }
  grace: 10m
  budget: { max: 10, per: 1h }
---
# Then deletes what it left in other namespaces. Each leftover names its trigger in the
# sexton.dev/trigger-* annotations.
apiVersion: sexton.dev/v1alpha1
kind: CleanupRule
metadata:
  name: preview-leftovers
spec:
  mode: DryRun
  match:
    kinds: [ConfigMap, Service, Ingress.networking.k8s.io]
    namespaces: [edge]
  when:
    triggerGone: { from: Annotation }
  grace: 5m
