# Deletes Jobs a week after they have succeeded, or failed for good. Their Pods go with them.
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
    expired:
      at: >-
        timestamp(object.status.conditions.filter(c, c.type in ['Complete', 'Failed'] && c.status == 'True')[0].lastTransitionTime)
        + duration('168h')
  deleteControlled: true # A CronJob's Jobs have it as their controller.
