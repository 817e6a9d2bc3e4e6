import { z } from 'zod';
import { verdict } from '../decide/verdict.ts';
import { kindInfo } from '../kinds/kind.ts';
import { identity, objectName, target } from '../objects/identity.ts';
import { objectFacts } from '../objects/observation.ts';
import { redactedField } from '../objects/redacted-field.ts';
import { failureReason } from '../ports/cluster.ts';
import { propagation, ruleSpec } from '../rules/rule-schema.ts';
import { instant } from '../time/instant.ts';

export const role = z.enum(['watcher', 'planner']);
export type LeaderRole = z.infer<typeof role>;

export const coverageState = z.enum(['syncing', 'live', 'blind', 'removed', 'unwatched']);
export type CoverageState = z.infer<typeof coverageState>;

/** How Sexton knows that an object is gone. All but the first are inferred. */
export const goneEvidence = z.enum(['event', 'list', 'not-found', 'crd-removed', 'epoch']);

export const readResult = z.enum(['absent', 'present', 'failed']);

/** `unrecorded` closes an attempt whose worker died before it could say what happened. */
export const outcomeResult = z.enum(['deleted', 'terminating', 'absent', 'conflict', 'failed', 'unrecorded']);
export type OutcomeResult = z.infer<typeof outcomeResult>;

export const ruleVersion = z.object({
  name: z.string(),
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

const failure = z.object({ reason: failureReason, message: z.string() });

function entry<Type extends string, Shape extends z.ZodRawShape>(
  type: Type,
  shape: Shape,
): z.ZodObject<{ type: z.ZodLiteral<Type> } & Shape> {
  return z.object({ type: z.literal(type), ...shape });
}

/** Everything that the log can say. docs/store.md describes each type. */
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
  }),
  entry('leader-elected', { role }),
  entry('leader-resigned', { role }),
  entry('leader-lost', { role }),
  entry('heartbeat', { role }),
  entry('kind-discovered', kindInfo.shape),
  entry('kind-removed', { kind: z.string() }),
  entry('discovery', { failures: z.array(z.object({ group: z.string(), message: z.string() })) }),
  entry('coverage', {
    kind: z.string(),
    namespace: z.string(),
    state: coverageState,
    failure: failure.nullable(),
    missingVerbs: z.array(z.string()),
    /** Live again from its cursor after a break, with no list since to vouch for what went before. */
    resumed: z.boolean(),
  }),
  entry('observed', objectFacts.shape),
  entry('gone', {
    ...identity.shape,
    evidence: goneEvidence,
    /** For an inferred absence, the start of the gap in which it happened. */
    notBefore: instant.nullable(),
  }),
  entry('rule', ruleVersion.shape),
  entry('rule-removed', { name: z.string() }),
  entry('read', {
    ...objectName.shape,
    /** The head of the log before the request was sent: the read is newer than all up to here. */
    basis: z.int(),
    startedAt: instant,
    result: readResult,
    foundUid: z.string().nullable(),
    failure: failure.nullable(),
  }),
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
  entry('decision', {
    ...verdict.shape,
    decider: z.int(),
    executor: z.literal('engine'),
    basis: z.int(),
    time: instant,
  }),
  entry('attempt', { decision: z.int(), rule: z.string(), target, propagation }),
  entry('outcome', {
    attempt: z.int(),
    uid: z.string(),
    result: outcomeResult,
    failure: failure.nullable(),
    retryAt: instant.nullable(),
  }),
]);

export type Entry = z.infer<typeof logEntry>;
export type EntryType = Entry['type'];
export type EntryOf<Type extends EntryType> = Extract<Entry, { type: Type }>;

/** The uid that an entry is about. Records are indexed by it. */
export function subjectOf(entry: Entry): string | null {
  if ('target' in entry) return entry.target.uid;
  return entry.type === 'observed' || entry.type === 'gone' || entry.type === 'outcome' ? entry.uid : null;
}
