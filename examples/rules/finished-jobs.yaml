# Deletes Jobs that have succeeded, are over a week old, and belong to no CronJob.
apiVersion: sexton.dev/v1alpha1
kind: CleanupRule
metadata:
  name: finished-jobs
spec:
  mode: DryRun
  match:
    kinds: [Job]
    condition: "!has(object.metadata.ownerReferences) && has(object.status.completionTime)"
  when:
    expired: { after: 7d }
  budget: { max: 100, per: 10m }
