# Deletes Jobs that have succeeded or failed for good, once they are a week old. Their Pods go with them.
apiVersion: sexton.dev/v1alpha1
kind: CleanupRule
metadata:
  name: finished-jobs
spec:
  mode: DryRun
  match:
    kinds: [Job]
    condition: >-
      has(object.status.conditions) &&
      object.status.conditions.exists(c, c.type in ['Complete', 'Failed'] && c.status == 'True')
  when:
    expired: { after: 1w }
  deleteControlled: true # A CronJob's Jobs have it as their controller.
