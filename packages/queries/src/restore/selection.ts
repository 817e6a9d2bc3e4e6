import { restoreOf } from '@sexton/controllers';
import type { Snapshot } from '@sexton/engine';
import { describeObject, EXTERNAL_RESOURCE, NAMESPACE, NAMESPACE_NAME, Problem, plus } from '@sexton/model';
import type { Row } from '@sexton/state';
import type { Caveats } from '../caveats.ts';
import type { LogStatus } from '../log-status.ts';
import { positionAt } from '../positions.ts';
import { findObject } from '../why/find-object.ts';
import { deletedWith, type Gone } from './deleted-with.ts';
import { removedBy } from './removed-by-teardown.ts';
import type { Restoration, RestoreQuery } from './report.ts';

const MAX_OBJECTS = 20_000;
/** Helm deletes a release's record last, and by default waits 5 minutes for each of its hooks before that. */
const UNINSTALL_MS = 900_000;

/** The objects that a query is about. Those that did not exist at `asOf` have yet to be left out. */
export interface Selection extends Pick<Restoration, 'asOf'> {
  readonly objects: readonly Gone[];
  readonly root?: Gone;
  /** Objects elsewhere that went at about the same time. Those that a release in the namespace had installed belong too. */
  readonly bystanders?: readonly Gone[];
  readonly notes?: Caveats;
}

export async function select(
  snapshot: Snapshot,
  logStatus: LogStatus,
  query: RestoreQuery,
): Promise<Selection> {
  const { object, namespace, teardown, at } = query;
  if (teardown !== undefined) {
    if ((object ?? namespace ?? at) !== undefined)
      throw new Problem(
        'input',
        '--teardown says what to restore, so it takes no object, namespace or time.',
      );
    return { ...(await removedBy(snapshot, teardown)), asOf: null };
  }
  const position = at === undefined ? undefined : await positionAt(snapshot, at, logStatus.now);
  const [record] = position ? await snapshot.records({ positions: [position], limit: 1 }) : [];
  const asOf = record ? { position: record.position, at: record.at } : null;
  if (object !== undefined) return selectObject(snapshot, logStatus, { ...query, object }, asOf);
  if (namespace !== undefined && asOf) return selectNamespace(snapshot, namespace, asOf);
  throw new Problem(
    'input',
    'Say what to restore: an object as KIND/NAME, a namespace as -n NAME --at TIME, or --teardown last.',
  );
}

const hasLeft = ({ goneAt, terminating }: Row<'objects'>): boolean => goneAt !== null || terminating;

async function selectObject(
  snapshot: Snapshot,
  logStatus: LogStatus,
  query: RestoreQuery & { readonly object: string },
  asOf: Selection['asOf'],
): Promise<Selection> {
  const latest = await findObject(snapshot, logStatus, query);
  const { kind, namespace, name } = latest;
  if (kind === EXTERNAL_RESOURCE)
    throw new Problem(
      'input',
      `${name} is outside the cluster, so Sexton cannot bring it back. Restore its trigger, and its controller makes a new one.`,
    );
  const uids = query.object.includes('/') ? query.among : [latest.uid];
  const lives = await snapshot.select('objects', {
    where: {
      kind,
      namespace,
      name,
      uid: uids && { in: uids },
      firstSeenAt: asOf ? { atMost: asOf.at } : undefined,
    },
    orderBy: 'position',
    descending: true,
    limit: 3,
  });
  const root = asOf
    ? lives.findLast((each) => (each.gonePosition ?? Infinity) > asOf.position)
    : lives.find(hasLeft);
  if (!root && asOf) throw notThen(lives[0] ?? latest, asOf);
  if (!root)
    throw new Problem(
      'refused',
      `${describeObject(latest)} has not been deleted. Add --at to see it as it once was. "sexton history" shows its versions.`,
    );
  const { companions } = restoreOf(kind);
  const objects =
    hasLeft(root) && (query.cascade || companions) ? await deletedWith(snapshot, [root]) : [root];
  const isWanted = (each: Gone): boolean => each === root || Boolean(companions?.includes(each.kind));
  return { objects: query.cascade ? objects : objects.filter(isWanted), root, asOf };
}

export function notThen(object: Row<'objects'>, asOf: NonNullable<Selection['asOf']>): Problem {
  const hasGone = (object.gonePosition ?? Infinity) <= asOf.position;
  const when = hasGone
    ? `It had gone at ${object.goneAt}.`
    : `The log first saw it at ${object.firstSeenAt}.`;
  return new Problem(
    'not-found',
    `${describeObject(object)} did not exist at record ${asOf.position}. ${when}`,
  );
}

async function selectNamespace(
  snapshot: Snapshot,
  name: string,
  asOf: NonNullable<Selection['asOf']>,
): Promise<Selection> {
  if (!NAMESPACE_NAME.test(name))
    throw new Problem('input', `-n takes the name of a namespace, and "${name}" is not one.`);
  const existed = { firstSeenAt: { atMost: asOf.at } };
  const wentSince = { ...existed, gonePosition: { above: asOf.position } };
  const objects: Gone[] = [];
  for (const scope of [{ kind: NAMESPACE, name }, { namespace: name }])
    for (const state of [wentSince, { ...existed, goneAt: null, terminating: true }])
      objects.push(
        ...(await snapshot.select('objects', { where: { ...scope, ...state }, limit: MAX_OBJECTS + 1 })),
      );
  if (objects.length > MAX_OBJECTS)
    throw new Problem(
      'refused',
      `Over ${MAX_OBJECTS} objects have gone from ${name} since then. Restore them by name.`,
    );

  const [lastGoneAt] = objects
    .flatMap((each) => (each.name.startsWith('sh.helm.release.') && each.goneAt) || [])
    .sort()
    .reverse();
  if (!lastGoneAt) return { objects, asOf };
  const goneAt = { atLeast: plus(lastGoneAt, -UNINSTALL_MS), atMost: plus(lastGoneAt, UNINSTALL_MS) };
  const where = { ...wentSince, goneAt, namespace: { notIn: [name] }, kind: { notIn: ['Pod'] } };
  const bystanders = await snapshot.select('objects', { where, limit: MAX_OBJECTS });
  return {
    objects,
    bystanders: bystanders.filter((each) => each.kind !== NAMESPACE || each.name !== name),
    asOf,
  };
}
