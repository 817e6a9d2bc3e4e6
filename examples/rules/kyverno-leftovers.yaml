# Deletes what Kyverno generated, and should have deleted with its trigger or its policy.
apiVersion: sexton.dev/v1alpha1
kind: CleanupRule
metadata:
  name: kyverno-leftovers
spec:
  mode: DryRun
  match:
    kinds: [ConfigMap, Secret, NetworkPolicy.networking.k8s.io, RoleBinding, ClusterRoleBinding]
  when:
    triggerGone: { from: Kyverno }
  grace: 10m # Kyverno gets the first chance.
