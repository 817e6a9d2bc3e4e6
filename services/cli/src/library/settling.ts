import { CONTROLLERS } from '@sexton/controllers';
import { decisionsDue } from '@sexton/engine';
import {
  DECIDER_VERSION,
  describeObject,
  digText,
  FINALIZER,
  type Instant,
  kindOf,
  MARKS,
} from '@sexton/model';
import type { Simulation } from '@sexton/simulator';
import {
  attemptIn,
  coverageOf,
  deleteAttemptOn,
  type MemoryTables,
  type Row,
  rowOf,
  type TableName,
} from '@sexton/state';

/* How a simulation with one controller stands. */

function rowsOf<Name extends TableName>(tables: MemoryTables, table: Name): Row<Name>[] {
  return [...tables.partitions(table).values()].flat();
}

/** What Sexton has yet to do. What has failed since the faults ended counts as done: it is among the problems. */
export function unfinishedIn(
  { database, server, weather, processes, timeline }: Simulation,
  calmSince: Instant,
): string[] {
  const { tables } = database;
  const isLasting = (attempt: Row<'attempts'> | undefined): boolean =>
    !!attempt?.failure && attempt.at > calmSince && !attempt.message?.startsWith('Simulated');
  const isUnseen = [...server.objects.values()].some(({ apiVersion, kind, metadata }) => {
    const isWatched = coverageOf(tables, {
      kind: kindOf(apiVersion, kind),
      namespace: metadata.namespace ?? '',
    });
    return isWatched && rowOf(tables, 'objects', metadata.uid)?.resourceVersion !== metadata.resourceVersion;
  });
  const isStale = rowsOf(tables, 'objects').some(
    ({ kind, namespace, name, uid, goneAt }) =>
      !goneAt &&
      server.kinds.some((info) => info.kind === kind) &&
      server.get(kind, namespace, name)?.metadata.uid !== uid,
  );
  const leaders = rowsOf(tables, 'leaders').filter(
    ({ active, process }) => active && processes.some(({ name }) => name === process),
  );
  const isDown =
    weather.storeDown ||
    weather.isPartitioned ||
    leaders.length < 2 ||
    processes.some(({ clock }) => clock.frozenUntilMs > timeline.nowMs);
  const moment = { basis: database.head.position, time: timeline.now(), decider: DECIDER_VERSION };
  const undecided = rowsOf(tables, 'objects').find(
    ({ uid }) => decisionsDue(CONTROLLERS, tables, uid, moment).length > 0,
  );
  const coverage = rowsOf(tables, 'coverage');
  return [
    isDown && 'Sexton is not running',
    (isUnseen || isStale || coverage.length === 0 || coverage.some(({ state }) => state !== 'live')) &&
      'its view is behind',
    undecided && `${describeObject(undecided)} keeps changing`,
    ...rowsOf(tables, 'writes').map(
      (row) =>
        (row.state === 'pending' || row.state === 'failing') &&
        (row.action !== 'wait' || row.reason === 'unconfirmed') &&
        !isLasting(attemptIn(tables, row.uid, row.slot)) &&
        `a write to ${describeObject(row.target)} is ${row.state}`,
    ),
    ...rowsOf(tables, 'deletions').map(
      (row) =>
        (row.state === 'pending' || row.state === 'failing') &&
        !isInGrace(tables, row) &&
        !isLasting(deleteAttemptOn(tables, row.uid)) &&
        `the deletion of ${describeObject(row)} is ${row.state}`,
    ),
    ...rowsOf(tables, 'attempts').map(
      ({ result, slot }) => result === null && `an attempt in ${slot} is open`,
    ),
  ].flatMap((each) => each || []);
}

/** The objects to which Sexton has sent a write since a time. */
export function writtenSince(tables: MemoryTables, time: Instant): string[] {
  return rowsOf(tables, 'writes').flatMap(({ uid, slot, target }) =>
    (attemptIn(tables, uid, slot)?.at ?? time) > time ? describeObject(target) : [],
  );
}

function isInGrace(tables: MemoryTables, { reason }: Row<'deletions'>): boolean {
  return reason === 'grace' && rowsOf(tables, 'rules').some(({ spec }) => spec?.grace !== '0s');
}

export function problemsIn(tables: MemoryTables): string[] {
  const writes = rowsOf(tables, 'writes').flatMap((row) => {
    const isStuck = row.state === 'held' || row.state === 'failing' || row.reason === 'namespace-missing';
    const message = row.state === 'failing' ? attemptIn(tables, row.uid, row.slot)?.message : row.detail;
    return isStuck ? `${describeObject(row.target)}: ${message}` : [];
  });
  const deletions = rowsOf(tables, 'deletions').flatMap((row) =>
    row.state === 'held' || row.state === 'failing' ? `${describeObject(row)}: ${row.detail}` : [],
  );
  return [...writes, ...deletions].sort();
}

/** By what is true in the cluster and outside it: whatever exists for a trigger that is gone, and that Sexton does not account for. */
export function leftBehind(
  { database: { tables }, server }: Simulation,
  resourceKeys: Iterable<string>,
): string[] {
  const objects = [...server.objects.values()];
  const living = new Set(objects.flatMap(({ metadata }) => (metadata.deletionTimestamp ? [] : metadata.uid)));
  const made = objects.flatMap(({ metadata }) =>
    digText(metadata, 'annotations', MARKS.generatedBy) && living.has(metadata.uid) ? metadata.uid : [],
  );
  const strays = [...made, ...resourceKeys].flatMap((uid) => {
    const identity = rowOf(tables, 'generated', uid);
    if (!identity || identity.closedAs) return `${uid} exists, and is not on record.`;
    const isExplained =
      identity.ruleInstance === null ||
      ['held', 'failing', 'pending'].includes(rowOf(tables, 'deletions', uid)?.state ?? '');
    return living.has(identity.triggerUid) || isExplained
      ? []
      : `${describeObject(identity)} has outlived its trigger.`;
  });
  const stuck = objects.filter(
    ({ metadata }) =>
      metadata.deletionTimestamp &&
      metadata.finalizers?.includes(FINALIZER) &&
      tables.lookUp('generatedFor', metadata.uid).length === 0,
  );
  return [
    ...strays,
    ...stuck.map(({ kind, metadata }) => `The finalizer is stuck on ${kind} ${metadata.name}.`),
  ];
}
