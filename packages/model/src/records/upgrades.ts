import { canonicalJson } from '../json/canonical-json.ts';
import { FINALIZER, finalizerPatch } from '../objects/finalizer.ts';
import { SLOTS } from './attempt.ts';
import type { ControllerName } from './decision.ts';
import type { EntryType } from './entries.ts';

/** What older releases stored is turned into today's as it is read. The stored bytes, and so their hashes, never change. */

type Fields = Readonly<Record<string, unknown>>;
type Upgrade = (fields: Fields) => Fields;
/** For each older version, how each type of record or table that has changed becomes the next version's. */
type Upgrades = Readonly<Record<number, Readonly<Record<string, Upgrade>>>>;

function adding(defaults: Fields): Upgrade {
  return (fields) => ({ ...fields, ...defaults });
}

/** Upgrades what is at a path, in which a list stands for each of its items. A damaged record is left for its schema to refuse. */
function within([key, ...rest]: readonly string[], step: Upgrade): Upgrade {
  const visit = (value: unknown): unknown => {
    if (Array.isArray(value)) return value.map(visit);
    return typeof value === 'object' && value !== null ? within(rest, step)(value as Fields) : value;
  };
  if (key === undefined) return step;
  return (fields) => (Object.hasOwn(fields, key) ? { ...fields, [key]: visit(fields[key]) } : fields);
}

const NO_IMPLICIT_OWNER = adding({ implicitOwner: null });

function inTurn(...steps: readonly Upgrade[]): Upgrade {
  return (fields) => steps.reduce((upgraded, step) => step(upgraded), fields);
}

function toAttempt(fields: Fields, controller: ControllerName, subject?: string): Fields {
  const { uid } = ((subject === undefined ? fields : fields[subject]) ?? {}) as Fields;
  return { decision: null, ...fields, type: 'attempt', controller, decider: 1, uid };
}

/** An entry's fields come with its record's `$position`, `$at` and `$body`. */
const ENTRIES: Upgrades = {
  1: {
    heartbeat: adding({ currentAt: null, laggard: null, stalled: false }),
    'rule-removed': adding({ doubt: 'unseen' }),
    decision: adding({ controller: 'cleanup' }),
    'write-decision': (fields) => ({
      ...fields,
      type: 'decision',
      controller: 'generate',
      ruleInstance: fields.tenure,
    }),
    'teardown-decision': (fields) => ({
      ...fields,
      type: 'decision',
      controller: 'teardown',
      basis: Number(fields.$position) - 1,
      time: fields.$at,
    }),
    attempt: (fields) => ({
      ...toAttempt(fields, fields.teardown === null ? 'cleanup' : 'teardown', 'target'),
      slot: SLOTS.delete,
      effect: 'delete',
    }),
    'write-attempt': (fields) => ({
      ...toAttempt(fields, 'generate', 'trigger'),
      effect: fields.verb === 'create' ? 'create' : 'patch',
    }),
    'restore-attempt': ({ kind, namespace, name, ...fields }) => ({
      ...toAttempt(fields, 'restore'),
      slot: SLOTS.restore,
      effect: 'create',
      target: { kind, namespace, name, uid: null, resourceVersion: null },
      manifest: fields.$body ?? '',
    }),
    // The object's other finalizers were not recorded, so it is read as if it had none.
    release: (fields) => ({
      ...toAttempt(fields, 'release', 'target'),
      slot: SLOTS.release,
      effect: 'patch',
      finalizers: [FINALIZER],
      patch: canonicalJson(finalizerPatch([FINALIZER], false)),
    }),
    outcome: adding({ slot: SLOTS.delete, written: null }),
    'write-outcome': adding({ type: 'outcome' }),
    'restore-outcome': (fields) => ({
      ...fields,
      type: 'outcome',
      slot: SLOTS.restore,
      written: fields.createdUid && { uid: fields.createdUid, resourceVersion: '', accepted: null },
      retryAt: null,
    }),
    observed: NO_IMPLICIT_OWNER,
    listed: within(['lists', 'members'], NO_IMPLICIT_OWNER),
    teardown: inTurn(
      within(['survey'], adding({ installations: [], finalizations: [], mayStrand: false })),
      within(['survey', 'wanted'], adding({ needs: [], belongsTo: [] })),
      within(['plan'], adding({ leftWithFinalizers: [] })),
      within(['survey', 'wanted', 'found', 'occupant'], NO_IMPLICIT_OWNER),
      within(['survey', 'surroundings', 'occupants'], NO_IMPLICIT_OWNER),
    ),
    'teardown-wave': inTurn(
      adding({ decider: 1, deadWebhooks: [] }),
      within(['lookAround', 'surroundings', 'occupants'], NO_IMPLICIT_OWNER),
    ),
  },
};

const NO_WRITE = { verb: null, aim: null, change: null, manifest: null, overtakenVersion: null };
const NO_DELETION = { decision: null, teardown: null, epoch: 0, unansweredVersion: null };

/** The rows in a pruning's snapshot, which cannot be folded again as their records are gone. */
const ROWS: Upgrades = {
  1: {
    cluster: adding({
      sealTo: [],
      gapEndedAt: null,
      gapEndedPosition: null,
      serverVersion: null,
      discoveryPosition: null,
    }),
    objects: adding({
      implicitOwner: null,
      formerImplicitOwners: [],
      referencesDigest: null,
      lastUse: null,
      lastUsePosition: null,
    }),
    coverage: adding({ unbrokenSince: null }),
    lists: within(['members'], NO_IMPLICIT_OWNER),
    clocks: (row) => ({ ...row, changedPosition: row.position }),
    generated: (row) => ({ ...row, ruleInstance: row.tenure }),
    writes: (row) => ({ ...row, ruleInstance: row.tenure }),
    attempts: (row) => ({ ...NO_WRITE, ...row, slot: SLOTS.delete, targetUid: row.uid }),
    write_attempts: (row) => ({ ...NO_DELETION, ...row, count: row.streak }),
    rules: (rule) => ({ ...rule, instance: rule.born, removalDoubt: rule.removed ? 'unseen' : null }),
    teardown_steps: adding({ neededBy: [], belongsTo: null }),
    leaders: (row) => ({ ...row, currentAt: null, laggard: null, steadySince: row.heartbeatAt }),
  },
};

/** The tables whose rows are now kept in another. */
export const MERGED_TABLES: Readonly<Record<string, string>> = { write_attempts: 'attempts' };

/** The types under which format 1 stored what is now one type, besides its own. */
const FORMER_TYPES = {
  decision: ['write-decision', 'teardown-decision'],
  attempt: ['write-attempt', 'restore-attempt', 'release'],
  outcome: ['write-outcome', 'restore-outcome'],
} as const;

export type StoredType = EntryType | (typeof FORMER_TYPES)[keyof typeof FORMER_TYPES][number];

/** What to ask a store for, to get every record that is read as this type. */
export function storedTypesOf(type: EntryType): StoredType[] {
  return [type, ...(type in FORMER_TYPES ? FORMER_TYPES[type as keyof typeof FORMER_TYPES] : [])];
}

export function upgradeEntry(
  stored: { version: number; type: string; position: number; at: string; body: string | null },
  fields: Fields,
): Fields {
  const { version, type, position, at, body } = stored;
  if (!ENTRIES[version]) return fields;
  return upgrade(ENTRIES, version, type, { ...fields, $position: position, $at: at, $body: body });
}

export function upgradeRow(version: number, table: string, fields: Fields): Fields {
  return upgrade(ROWS, version, table, fields);
}

function upgrade(upgrades: Upgrades, version: number, name: string, fields: Fields): Fields {
  const changed = upgrades[version];
  if (!changed) return fields;
  const step = Object.hasOwn(changed, name) ? changed[name] : undefined;
  return upgrade(upgrades, version + 1, name, step ? step(fields) : fields);
}
