import { z } from 'zod';
import { verdict } from '../decide/verdict.ts';
import { kindInfo } from '../kinds/kind.ts';
import { coverageState, goneEvidence, outcomeResult, readResult, role, ruleVersion } from '../log/entries.ts';
import { identity, objectName } from '../objects/identity.ts';
import { objectFacts } from '../objects/observation.ts';
import { redactedField } from '../objects/redacted-field.ts';
import { failureReason } from '../ports/cluster.ts';
import { instant } from '../time/instant.ts';

const position = z.int();
const text = z.string();
const failure = { failure: failureReason.nullable(), message: text.nullable() };

export const clusterRow = z.object({
  authority: text,
  uid: text.nullable(),
  server: text,
  epoch: z.int(),
  epochAt: instant,
  redactedFields: z.array(redactedField),
  /** Empty when the whole cluster is in view. */
  namespaces: z.array(text),
  /** The kinds named by --watch; null when every kind is watched. */
  watch: z.array(text).nullable(),
  discoveryFailures: z.array(z.object({ group: text, message: text })),
});

export const leaderRow = z.object({
  role,
  /** The position of the election. Appends are conditional on it. */
  term: position,
  process: text,
  active: z.boolean(),
  heartbeatAt: instant,
  /** For the planner: the last basis at which nothing was left to decide. */
  settledBasis: position,
  /** For the planner: when its last background pass ended, or else when it was elected. */
  passAt: instant,
  passDifferences: z.int(),
});

export const kindRow = kindInfo.extend({ served: z.boolean() });

export const coverageRow = z.object({
  kind: text,
  /** Empty for the whole cluster. */
  namespace: text,
  state: coverageState,
  ...failure,
  missingVerbs: z.array(text),
  resumed: z.boolean(),
  epoch: z.int(),
  position,
  since: instant,
  /** Where the view last became complete; null if it never was. */
  livePosition: position.nullable(),
});

export const ruleRow = ruleVersion.extend({ version: position, at: instant });

export const objectRow = objectFacts.omit({ owners: true }).extend({
  epoch: z.int(),
  /** The record of the latest version. */
  position,
  changedAt: instant,
  firstSeenAt: instant,
  gonePosition: position.nullable(),
  goneAt: instant.nullable(),
  goneEvidence: goneEvidence.nullable(),
});

export const bodyRow = z.object({ uid: text, body: text });

export const nameRow = z.object({ address: text, uid: text });

export const ownerRow = z.object({
  uid: text,
  ownerUid: text,
  ownerKind: text,
  ownerName: text,
  controller: z.boolean(),
});

export const verdictRow = verdict.omit({ target: true }).extend({
  uid: text,
  resourceVersion: text,
  decision: position,
  basis: position,
  at: instant,
  triggerKind: text.nullable(),
  triggerAddress: text.nullable(),
  triggerUid: text.nullable(),
});

export const downstreamRow = z.object({
  uid: text,
  rule: text,
  triggerUid: text.nullable(),
  triggerKind: text,
  triggerNamespace: text,
  triggerName: text,
  /** Null while the identity is open; then the deletion's final state, or `unlinked`. */
  closedAs: text.nullable(),
  closedAt: instant.nullable(),
});

export const readRow = objectName.extend({
  address: text,
  position,
  basis: position,
  startedAt: instant,
  at: instant,
  result: readResult,
  foundUid: text.nullable(),
  ...failure,
});

export const attemptRow = z.object({
  uid: text,
  position,
  decision: position,
  rule: text,
  resourceVersion: text,
  process: text,
  at: instant,
  epoch: z.int(),
  /** How many attempts there have been on this object. */
  count: z.int(),
  /** Null while the attempt is open. */
  result: outcomeResult.nullable(),
  ...failure,
  retryAt: instant.nullable(),
  /** The version for which some attempt has no recorded reply, while it may still have landed. */
  unansweredVersion: text.nullable(),
});

export const budgetRow = z.object({ rule: text, windowStart: instant, spent: z.int() });

/** How often a rule, or nobody when it is empty, has come to each outcome. It only goes up. */
export const outcomeRow = z.object({ rule: text, outcome: text, count: z.int() });

export const deletionState = z.enum([
  'pending',
  'dry-run',
  'held',
  'failing',
  'terminating',
  'deleted',
  'already-absent',
  'presumed-deleted',
  'withdrawn',
  'observed',
]);
export type DeletionState = z.infer<typeof deletionState>;

export const deletionRow = identity.extend({
  state: deletionState,
  reason: text,
  detail: text,
  rule: text.nullable(),
  decision: position.nullable(),
  /** The record that brought this state and reason, and its time. */
  position,
  at: instant,
  /** When a worker should next try; null if no attempt is owed. */
  owedAt: instant.nullable(),
});
