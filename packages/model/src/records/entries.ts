import { z } from 'zod';
import { kindInfo, serverVersion } from '../kinds/kind.ts';
import { deleteRequest } from '../objects/delete-request.ts';
import { identity, objectName } from '../objects/identity.ts';
import { member, objectFacts } from '../objects/observation.ts';
import { protection } from '../objects/protection.ts';
import { redactedField } from '../objects/redacted-field.ts';
import { references } from '../references/references.ts';
import { ruleSpec } from '../rules/rule-schema.ts';
import { instant } from '../time/instant.ts';
import { attemptEntry, isGenerateSlot, outcomeEntry } from './attempt.ts';
import { removalDoubt } from './cleanup-verdict.ts';
import { decisionEntry, isDecisionOf } from './decision.ts';
import { recordedFailure } from './failure.ts';
import { deliveryEntry, notificationEntry } from './notification.ts';
import { person } from './person.ts';
import {
  affectedObjects,
  consent,
  plan,
  planInput,
  stepOutcome,
  stepReason,
  teardownResult,
} from './teardown.ts';

export const role = z.enum(['watcher', 'planner']);
export type LeaderRole = z.infer<typeof role>;

export const coverageState = z.enum(['syncing', 'live', 'blind', 'removed', 'unwatched']);
export type CoverageState = z.infer<typeof coverageState>;

/** How Sexton knows that an object is gone. All but the first are inferred. */
export const goneEvidence = z.enum(['event', 'list', 'not-found', 'crd-removed', 'epoch']);

/** A read with no name lists the kind, to look for triggers that are known only by uid. */
export const readResult = z.enum(['absent', 'present', 'listed', 'failed']);

export const ruleVersion = z.object({
  name: z.string(),
  /** CleanupRule or GenerateRule, with its group. */
  ruleKind: z.string(),
  source: z.enum(['file', 'cluster']),
  /** The file's path, or the custom resource's uid. */
  origin: z.string(),
  spec: ruleSpec.nullable(),
  /** `match.kinds` as resolved when the version was recorded. A later CRD cannot widen them. */
  kinds: z.array(z.string()),
  /** Why the rule does nothing, if so. */
  problem: z.string().nullable(),
});
export type RuleVersion = z.infer<typeof ruleVersion>;

export const liveList = z.object({
  kind: z.string(),
  /** A list of what is unrecorded also has what each refers to, and its labels. */
  members: z.array(
    member.extend({
      refersTo: z.array(z.string()).optional(),
      labels: z.record(z.string(), z.string()).optional(),
    }),
  ),
  failure: recordedFailure.nullable(),
});
export type LiveList = z.infer<typeof liveList>;

/** The last record that a pruning drops. The chain goes on from its hash. */
export const cut = z.object({ position: z.int(), hash: z.string(), at: instant });
export type Cut = z.infer<typeof cut>;

function entry<Type extends string, Shape extends z.ZodRawShape>(
  type: Type,
  shape: Shape,
): z.ZodObject<{ type: z.ZodLiteral<Type> } & Shape> {
  return z.object({ type: z.literal(type), ...shape });
}

/** Everything that the log can say. docs/reference/records.md describes each type. */
export const logEntry = z.discriminatedUnion('type', [
  entry('cluster-pinned', {
    /** The uid of kube-system; null if Sexton may not read it. */
    uid: z.string().nullable(),
    authority: z.string(),
    server: z.string(),
  }),
  entry('epoch-started', { detail: z.string() }),
  entry('settings', {
    redactedFields: z.array(redactedField),
    namespaces: z.array(z.string()),
    watch: z.array(z.string()).nullable(),
    ignore: z.array(z.string()).default([]),
    /** The public keys to which redacted values are sealed. */
    sealTo: z.array(z.string()).default([]),
    protection,
  }),
  entry('rule-files', { errors: z.array(z.string()) }),
  entry('paused', { by: person, note: z.string().nullable() }),
  entry('resumed', { by: person }),
  entry('approval', {
    by: person,
    /** The holds that were shown, each with the position of its decision. */
    holds: z.array(z.object({ uid: z.string(), rule: z.string(), decision: z.int() })),
    /** The rules whose budgets start afresh. */
    resets: z.array(z.string()),
  }),
  entry('clock', {
    askedAt: instant,
    /** How far the planner's clock is ahead of the API server's, at the least. */
    offsetMs: z.int(),
  }),
  entry('leader-elected', { role }),
  entry('leader-resigned', { role }),
  entry('leader-lost', { role }),
  entry('heartbeat', {
    role,
    /** Every change to a live kind up to this time is in the log. Null until the watcher has caught up after a break or a stall. */
    currentAt: instant.nullable(),
    /** The kind that is furthest behind. */
    laggard: z.string().nullable(),
    /** The watcher was frozen, or kept waiting by the store. */
    stalled: z.boolean(),
  }),
  entry('kind-discovered', kindInfo.shape),
  entry('kind-removed', { kind: z.string() }),
  entry('discovery', {
    failures: z.array(z.object({ group: z.string(), message: z.string() })),
    version: serverVersion.nullable().default(null),
  }),
  entry('coverage', {
    kind: z.string(),
    namespace: z.string(),
    state: coverageState,
    failure: recordedFailure.nullable(),
    missingVerbs: z.array(z.string()),
    /** The watch resumed from its cursor after a break, and the kind has not been listed since. */
    resumed: z.boolean(),
  }),
  /** It is `superseded` if the log already had a later object of that name, as when a teardown is ahead of the watch. */
  entry('observed', {
    ...objectFacts.shape,
    superseded: z.literal(true).optional(),
    /** Left out if they are the same as in the version before. */
    references: references.optional(),
  }),
  /** Its body is an age file, in base64, of the values that were redacted from the `observed` record at `source`. */
  entry('sealed', { uid: z.string(), source: z.int(), recipients: z.array(z.string()) }),
  entry('gone', {
    ...identity.shape,
    evidence: goneEvidence,
    /** For an inferred absence, the start of the gap in which it happened. */
    notBefore: instant.nullable(),
  }),
  entry('rule', ruleVersion.shape),
  entry('rule-removed', {
    name: z.string(),
    /** Null if Sexton saw this one rule being deleted. */
    doubt: removalDoubt.nullable(),
  }),
  entry('read', {
    ...objectName.shape,
    /** The head of the log before the request was sent: the read is newer than all up to here. */
    basis: z.int(),
    startedAt: instant,
    result: readResult,
    foundUid: z.string().nullable(),
    /** Of the objects in a list, those that the log had never seen. */
    unseenUids: z.array(z.string()),
    failure: recordedFailure.nullable(),
  }),
  entry('listed', { namespace: z.string(), startedAt: instant, lists: z.array(liveList) }),
  entry('step', {
    decider: z.int(),
    basis: z.int(),
    time: instant,
    /** How many decisions follow this record. */
    decisions: z.int(),
    /** The planner claims that, with these, nothing is left to decide at this basis and time. */
    settled: z.boolean(),
  }),
  entry('pass', {
    objects: z.int(),
    /** How many decisions the background pass found that the planner should have made already. */
    differences: z.int(),
  }),
  decisionEntry,
  attemptEntry,
  outcomeEntry,
  notificationEntry,
  deliveryEntry,
  entry('audit', deleteRequest.shape),
  entry('pruned', {
    /** Null under --retain. */
    by: person.nullable(),
    cut,
    /** Of the projections as they stood at the cut: the digest of each part. */
    snapshot: z.object({ version: z.int(), parts: z.array(z.string()) }),
  }),
  entry('forgotten', {
    /** Whatever has had a record since this position stays. */
    upTo: z.int(),
    uids: z.array(z.string()),
    /** By address, by namespace, by id, and the last two by position. */
    reads: z.array(z.string()),
    lists: z.array(z.string()),
    audits: z.array(z.string()),
    teardowns: z.array(z.string()),
    gaps: z.array(z.string()),
  }),
  entry('teardown', {
    decider: z.int(),
    by: person,
    sources: z.array(z.string()),
    inputDigest: z.string(),
    /** The unfinished teardown of the same input that it carries on. */
    resumes: z.int().nullable(),
    consent,
    listedAt: instant,
    survey: planInput,
    plan,
  }),
  entry('teardown-wave', {
    decider: z.int(),
    teardown: z.int(),
    wave: z.int(),
    /** Fresh lists, if it needed them, and what they hold back. */
    lookAround: z
      .object({
        listedAt: instant,
        surroundings: affectedObjects,
        holds: z.array(stepReason.extend({ uid: z.string() })),
      })
      .nullable(),
    /** The uids of later waves' webhook configurations that hold this one up, and now go with it. */
    deadWebhooks: z.array(z.string()),
  }),
  entry('teardown-ended', {
    teardown: z.int(),
    result: teardownResult,
    outcomes: z.array(stepReason.extend({ uid: z.string(), outcome: stepOutcome })),
  }),
]);

export type Entry = z.infer<typeof logEntry>;
export type EntryType = Entry['type'];
export type EntryOf<Type extends EntryType> = Extract<Entry, { type: Type }>;

/** The uid that an entry is about. Records are indexed by it. */
export function subjectOf(entry: Entry): string | null {
  if (entry.type === 'cluster-pinned') return null;
  if ('uid' in entry) return entry.uid;
  if (entry.type !== 'decision') return null;
  return entry.controller === 'generate' ? entry.trigger.uid : entry.target.uid;
}

/** Whether an entry is a decision, an attempt or an outcome in one of a trigger's slots for generation, or a run of `reconcile`. */
export function isOfGeneration(entry: Entry): boolean {
  return ('slot' in entry && isGenerateSlot(entry.slot)) || isDecisionOf(entry, 'reconcile');
}
