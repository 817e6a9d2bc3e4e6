# Deletes ConfigMaps that something referred to, once nothing has for a week. The old ones that Kustomize leaves are of this sort.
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
