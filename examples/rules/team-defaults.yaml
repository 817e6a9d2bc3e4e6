# Gives each team's Namespace a quota, a closed network and rights for its group, and lists it in a
# shared namespace. A Namespace opts in with two labels: tier=team, and team=<the group's name>.
apiVersion: sexton.dev/v1alpha1
kind: GenerateRule
metadata:
  name: team-defaults
spec:
  mode: DryRun
  match:
    kinds: [Namespace]
    selector:
      matchLabels: { tier: team }
      matchExpressions: [{ key: team, operator: Exists }]
  generate:
    # With no namespace, an object goes into the trigger's own.
    - apiVersion: v1
      kind: ResourceQuota
      metadata: { name: team-quota }
      spec:
        hard:
          requests.cpu: "${'size' in trigger.metadata.labels && trigger.metadata.labels.size == 'large' ? '32' : '8'}"
          requests.memory: 32Gi
    - apiVersion: networking.k8s.io/v1
      kind: NetworkPolicy
      metadata: { name: same-namespace-only }
      spec:
        podSelector: {}
        ingress:
          - from: [{ podSelector: {} }]
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: RoleBinding
      metadata: { name: team-edit }
      roleRef: { apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: edit }
      subjects:
        - apiGroup: rbac.authorization.k8s.io
          kind: Group
          name: "team-${trigger.metadata.labels.team}"
    # The garbage collector could remove the others with their Namespace, but not this one.
    - apiVersion: v1
      kind: ConfigMap
      metadata:
        namespace: platform
        name: "team-${trigger.metadata.name}"
      data:
        team: "${trigger.metadata.labels.team}"
        since: "${trigger.metadata.creationTimestamp}"
