import {
  coverageState,
  cut,
  deleteRequest,
  failureReason,
  goneEvidence,
  identity,
  instant,
  kindInfo,
  liveList,
  objectFacts,
  objectName,
  person,
  policyRule,
  protection,
  readResult,
  reason,
  redactedField,
  removalDoubt,
  role,
  ruleVersion,
  serverVersion,
  verdict,
} from '@sexton/model';
import { z } from 'zod';

const position = z.int();
const text = z.string();
const failure = { failure: failureReason.nullable(), message: text.nullable() };

export const clusterRow = z.object({
  authority: text,
  uid: text.nullable(),
  server: text,
  epoch: z.int(),
  epochAt: instant,
  /** The end of the last gap in the recording of every kind. */
  gapEndedAt: instant.nullable(),
  gapEndedPosition: position.nullable(),
  redactedFields: z.array(redactedField),
  /** Empty when the whole cluster is in view. */
  namespaces: z.array(text),
  /** The kinds named by --watch; null when every kind is watched. */
  watch: z.array(text).nullable(),
  /** The kinds that are left out on purpose. */
  ignore: z.array(text),
  sealTo: z.array(text),
  protection,
  discoveryFailures: z.array(z.object({ group: text, message: text })),
  serverVersion: serverVersion.nullable(),
  /** The record of those two. */
  discoveryPosition: position.nullable(),
  /** What is wrong with the files of --rules as they now are. */
  ruleFileErrors: z.array(text),
});

/** There is a row while Sexton is paused. */
export const pauseRow = z.object({ position, at: instant, by: person, note: text.nullable() });

/** The planner's last look at the API server's clock, and the record since which that has been skewed, or not. */
export const clockRow = z.object({ position, at: instant, offsetMs: z.int(), changedPosition: position });

/** The latest pruning. */
export const pruningRow = z.object({ position, at: instant, cut });

export const leaderRow = z.object({
  role,
  /** The position of the election. Appends are conditional on it. */
  term: position,
  process: text,
  active: z.boolean(),
  heartbeatAt: instant,
  /** For the watcher: up to when its view is known to be complete, and the kind that is furthest behind. */
  currentAt: instant.nullable(),
  laggard: text.nullable(),
  /** When it was elected, or last came out of a stall. */
  steadySince: instant,
  /** For the planner: the last basis at which nothing was left to decide. */
  settledBasis: position,
  /** For the planner: whether its last step left something to decide. */
  backlogged: z.boolean(),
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
  /** Where it last came into view, or went out of it. */
  viewPosition: position,
  /** Since when the log has had every change, apart from gaps in all the recording. Null until it is first listed. */
  unbrokenSince: instant.nullable(),
  /** Since when, and how, its changes have been missed. Syncing does not end that. */
  lost: z.object({ at: instant, as: z.enum(['blind', 'unwatched']) }).nullable(),
});

/** A stretch of time in which the log was not following the cluster, by the record that ended it. */
export const gapRow = z.object({
  position,
  code: z.enum(['not-recording', 'blind', 'unwatched', 'restored']),
  /** Null for every kind. */
  kind: text.nullable(),
  since: instant,
  at: instant,
});

export const ruleRow = ruleVersion.extend({
  version: position,
  at: instant,
  /** The record that took this version over its budget, until an approval resets it. */
  trip: position.nullable(),
  /** The record that created the rule. One that is removed and created again is another instance. */
  instance: position,
  /** The rule is gone, and its row is kept only for the deletions that its `onRuleDelete` calls for. */
  removed: z.boolean(),
  /** If so, why those deletions wait for an approval. */
  removalDoubt: removalDoubt.nullable(),
});

/** The last rules of a link source's policy. They are kept after its body is gone. */
export const policyRow = z.object({ uid: text, rules: z.array(policyRule) });

export const objectRow = objectFacts.omit({ owners: true }).extend({
  epoch: z.int(),
  /** The record of the latest version. */
  position,
  changedAt: instant,
  /** The last record to change what a blast radius sees of it: that it exists, its owners, its protection. */
  shapePosition: position,
  /** The other values that `implicitOwner` has had. */
  formerImplicitOwners: z.array(text),
  /** Of its rows in `object_references`. Null if it has none. */
  referencesDigest: text.nullable(),
  /** When something last stopped referring to it, what that was, and the record. */
  lastUse: z.object({ at: instant, by: identity }).nullable(),
  lastUsePosition: position.nullable(),
  firstSeenAt: instant,
  /** The record of the first version that was terminating. */
  leavingPosition: position.nullable(),
  gonePosition: position.nullable(),
  goneAt: instant.nullable(),
  goneEvidence: goneEvidence.nullable(),
});

export const bodyRow = z.object({ uid: text, body: text });

/** The latest record of an object's sealed values, and the record of the version that they are from. */
export const sealRow = z.object({ uid: text, position, source: position, recipients: z.array(text) });

export const nameRow = z.object({ address: text, uid: text });

export const ownerRow = z.object({
  uid: text,
  ownerUid: text,
  ownerKind: text,
  ownerName: text,
  controller: z.boolean(),
  /** Null while the reference stands. It was `dropped`, or its object is `gone`. */
  endedAs: z.enum(['dropped', 'gone']).nullable(),
});

/** One key of a living object's references. The key is in `target` too, or in `alias`, or in both. */
export const referenceRow = z.object({
  uid: text,
  key: text,
  /** Set if the object refers to the key. */
  target: text.nullable(),
  /** The name in that, if the key gives no kind. */
  mention: text.nullable(),
  /** Set if the key means the object itself. */
  alias: text.nullable(),
});

export const verdictRow = verdict.omit({ target: true }).extend({
  uid: text,
  namespace: text,
  resourceVersion: text,
  decision: position,
  basis: position,
  at: instant,
  triggerKind: text.nullable(),
  triggerAddress: text.nullable(),
  triggerUid: text.nullable(),
  /** How it counts against the rule's budget, and since which basis. */
  claim: z.enum(['due', 'unsure']).nullable(),
  claimBasis: position,
  // These outlast a decision, for as long as one version of the rule wants the object for one cause.
  /** The trip that it was held under. Resetting the rule does not release it. */
  trip: position.nullable(),
  approval: position.nullable(),
  waived: z.array(reason),
  attempted: z.boolean(),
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
  unseenUids: z.array(text),
  ...failure,
});

export const listRow = liveList.extend({
  namespace: text,
  epoch: z.int(),
  position,
  startedAt: instant,
  at: instant,
});

export const budgetRow = z.object({
  rule: text,
  /** The deletions that the rule has begun, in short buckets of time, the oldest first. */
  spent: z.array(z.object({ from: instant, to: instant, count: z.int() })),
  /** How many of its verdicts have each claim. */
  due: z.int(),
  unsure: z.int(),
});

/** The last object of a name that Sexton set out to delete, and how many in a row came before it. */
export const fightRow = z.object({
  address: text,
  uid: text,
  at: instant,
  triggerUid: text.nullable(),
  earlier: z.int(),
});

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

export const auditRow = deleteRequest.extend({ address: text, id: text, position });
