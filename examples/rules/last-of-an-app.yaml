# Deletes whatever has the label example.com/of-app, once no Deployment of that app is left in its namespace.
apiVersion: sexton.dev/v1alpha1
kind: CleanupRule
metadata:
  name: last-of-an-app
spec:
  mode: DryRun
  match:
    kinds: ["*"]
    selector:
      matchExpressions: [{ key: example.com/of-app, operator: Exists }]
  when:
    triggerGone:
      from: Selector
      kind: Deployment.apps
      matchLabels:
        app: "${object.metadata.labels['example.com/of-app']}"
  grace: 1h
