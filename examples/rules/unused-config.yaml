# Deletes ConfigMaps that were once in use, and that nothing has referred to for a week, such as the old ones that Kustomize leaves.
apiVersion: sexton.dev/v1alpha1
kind: CleanupRule
metadata:
  name: unused-config
spec:
  mode: DryRun
  match:
    kinds: [ConfigMap]
    namespaceSelector:
      matchLabels: { example.com/tidy: "true" }
  when:
    unused: { for: 7d }
