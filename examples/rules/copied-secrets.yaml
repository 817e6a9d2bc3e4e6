# Deletes the copies of a Secret in other namespaces, once the original is gone. Each copy names its
# original in an annotation, as in "example.com/copied-from: certs/wildcard-tls".
apiVersion: sexton.dev/v1alpha1
kind: CleanupRule
metadata:
  name: copied-secrets
spec:
  mode: DryRun
  match:
    kinds: [Secret]
    condition: "has(object.metadata.annotations) && 'example.com/copied-from' in object.metadata.annotations"
  when:
    triggerGone:
      from: Expression
      kind: "'Secret'"
      namespace: object.metadata.annotations['example.com/copied-from'].split('/')[0]
      name: object.metadata.annotations['example.com/copied-from'].split('/')[1]
  grace: 15m # Longer than it takes to delete the original and issue it again.
