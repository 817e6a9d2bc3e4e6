export * from './decide/attempt-gate.ts';
export * from './decide/budget.ts';
export * from './decide/case.ts';
export * from './decide/decide.ts';
export * from './decide/decision-entry.ts';
export * from './decide/guards/clock-skew.ts';
export * from './decide/guards/guard-table.ts';
export { KYVERNO_KINDS } from './decide/links/kyverno-policy.ts';
export * from './decide/verdict.ts';
export type { ExportHeader } from './export/format.ts';
export * from './export/read-export.ts';
export * from './export/write-export.ts';
export * from './fold/deletion-state.ts';
export * from './fold/fold.ts';
export { awaitsApproval, type ShownHold, standingHold } from './fold/fold-commands.ts';
export { isGap } from './fold/fold-gaps.ts';
export { secretErrors } from './generate/check-template.ts';
export * from './generate/decide-writes.ts';
export * from './generate/drift.ts';
export * from './generate/identities.ts';
export { awaitedBy } from './generate/judge-finalizer.ts';
export { annotate } from './generate/render.ts';
export * from './generate/request.ts';
export * from './generate/slots.ts';
export * from './generate/wish.ts';
export * from './generate/write-gate.ts';
export * from './generate/write-verdict.ts';
export * from './json/canonical-json.ts';
export * from './json/digest.ts';
export * from './json/json.ts';
export * from './json/parse-json.ts';
export * from './json/stringify-json.ts';
export * from './json/to-yaml.ts';
export * from './kinds/built-in-kinds.ts';
export * from './kinds/kind.ts';
export * from './kinds/kind-info.ts';
export * from './kinds/resolve-kind.ts';
export * from './log/chain.ts';
export * from './log/contradiction.ts';
export * from './log/entries.ts';
export * from './log/observe.ts';
export * from './log/record.ts';
export * from './objects/delete-request.ts';
export * from './objects/describe.ts';
export * from './objects/identity.ts';
export * from './objects/marks.ts';
export * from './objects/observation.ts';
export * from './objects/owners.ts';
export * from './objects/protection.ts';
export * from './objects/redacted-field.ts';
export * from './objects/resource-version.ts';
export * from './ports/cluster.ts';
export * from './ports/queue.ts';
export * from './ports/reviewer.ts';
export * from './ports/runtime.ts';
export * from './ports/store.ts';
export * from './problem.ts';
export { isWorthListing, type ListScope } from './radius/census.ts';
export * from './radius/containers.ts';
export * from './radius/lists-for.ts';
export * from './restore/restorable.ts';
export * from './retention/cut-snapshot.ts';
export * from './retention/sound-log.ts';
export * from './routines/identify-cluster.ts';
export * from './routines/lead.ts';
export * from './routines/list-facts.ts';
export * from './routines/live-lists.ts';
export * from './routines/live-read.ts';
export * from './routines/lull.ts';
export * from './routines/open-attempts.ts';
export * from './routines/pacer.ts';
export * from './routines/paging.ts';
export * from './routines/record-reply.ts';
export * from './routines/semaphore.ts';
export * from './routines/task-group.ts';
export * from './routines/wakeup.ts';
export * from './rules/check-rule.ts';
export { matchesSelector } from './rules/match.ts';
export * from './rules/rule-crd.ts';
export * from './rules/rule-file.ts';
export * from './rules/rule-kinds.ts';
export * from './rules/rule-schema.ts';
export * from './rules/rule-status.ts';
export * from './tables/bodiless-tables.ts';
export { type WriteState, writeState } from './tables/generation-rows.ts';
export * from './tables/indexes.ts';
export * from './tables/memory-tables.ts';
export * from './tables/overlay.ts';
export * from './tables/query-rows.ts';
export { type DeletionState, deletionState } from './tables/rows.ts';
export * from './tables/tables.ts';
export * from './tables/view.ts';
export * from './teardown/judge.ts';
export * from './teardown/manifests.ts';
export { isClusterMade, isReasonToKeep } from './teardown/objections.ts';
export * from './teardown/plan.ts';
export * from './teardown/reach.ts';
export * from './teardown/resolve.ts';
export type {
  Lookup,
  Named,
  Occupant,
  Plan,
  Step,
  StepOutcome,
  StepReason,
  Surroundings,
  Survey,
  TeardownResult,
  Wanted,
} from './teardown/schema.ts';
export { STAGES, stageOf } from './teardown/stages.ts';
export * from './text/clip.ts';
export * from './text/decode-text.ts';
export * from './text/suggest.ts';
export * from './text/yaml-documents.ts';
export * from './time/backoff.ts';
export * from './time/deadlines.ts';
export * from './time/duration.ts';
export * from './time/instant.ts';
