# The corrected rule of docs/walk-through.md.
apiVersion: sexton.dev/v1alpha1
kind: CleanupRule
metadata: { name: previews }
spec:
  match:
    kinds: [Deployment.apps]
    namespaces: [previews]
  when:
    triggerGone: { from: Annotation }
  grace: 2s
