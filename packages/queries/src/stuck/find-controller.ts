import { FinalizerControllers, outlineOf } from '@sexton/controllers';
import type { Snapshot } from '@sexton/engine';
import { addressOf, dig, RBAC_GROUP, uniqueBy } from '@sexton/model';
import { deleterOf } from '../actors/deleter.ts';
import { toRef } from '../object-ref.ts';
import { readVersions } from '../past/versions.ts';
import { causesOf } from '../why/causes.ts';
import type { FinalizerController } from './blocker.ts';
import type { ObjectSource, Present } from './source.ts';

const WORKLOADS = ['Deployment.apps', 'StatefulSet.apps', 'DaemonSet.apps'];
const RBAC = ['Role', 'RoleBinding', 'ClusterRole', 'ClusterRoleBinding'].map(
  (kind) => `${kind}.${RBAC_GROUP}`,
);
/** Of each kind, the latest to have been deleted. */
const MAX_GONE = 1000;
/** Frameworks give these names to every controller. */
const GENERIC_MANAGERS = ['manager', 'controller', 'operator', 'main', 'app'];

interface Candidate extends Present {
  readonly isGone: boolean;
}

/**
 * Finds the workload that would remove an object's finalizers. Kubernetes does not record that. It is one that has the
 * name of their field manager, or else one whose rights fit, as in a teardown. It may have been deleted.
 */
export function controllerFinder(
  snapshot: Snapshot,
  source: ObjectSource,
): (
  object: Present,
  finalizers: string[],
  managers: readonly string[],
) => Promise<FinalizerController | null> {
  let loading: Promise<{ workloads: Candidate[]; controllers: FinalizerControllers }> | undefined;
  const load = async (): NonNullable<typeof loading> => {
    const all: Candidate[] = [];
    for (const kind of [...WORKLOADS, ...RBAC]) all.push(...(await candidatesOf(snapshot, source, kind)));
    const controllers = new FinalizerControllers(all.map(({ kind, body }) => outlineOf(kind, body)));
    return { workloads: all.filter(({ kind }) => WORKLOADS.includes(kind)), controllers };
  };
  return async ({ kind, namespace }, finalizers, managers) => {
    loading ??= load();
    const { workloads, controllers } = await loading;
    const info = source.kinds.find((each) => each.kind === kind);
    const able = info ? controllers.of(info, { namespace, finalizers }) : [];
    const named = workloads.filter(({ name }) => managers.includes(name) && !GENERIC_MANAGERS.includes(name));
    const fitting = named.length > 0 ? named : workloads.filter((each) => able.includes(addressOf(each)));
    // To call a controller gone invites removing its finalizer, so any that is still there comes first.
    const found = fitting.find(isRunning) ?? fitting.find(({ isGone }) => !isGone) ?? fitting.at(-1);
    return found ? describe(snapshot, found) : null;
  };
}

/** Of each name, the object that has it, or else the last that had it. None at all if the kind cannot be seen now. */
async function candidatesOf(snapshot: Snapshot, source: ObjectSource, kind: string): Promise<Candidate[]> {
  const living = await source.list(kind, '');
  const where = { kind, gonePosition: { above: 0 } };
  const rows = await snapshot.select('objects', {
    where,
    orderBy: 'gonePosition',
    descending: true,
    limit: MAX_GONE,
  });
  const gone = living
    ? await readVersions(
        snapshot,
        rows.map(({ position }) => position),
      )
    : [];
  const all = [
    ...gone.map((each) => ({ ...each, isGone: true })),
    ...(living ?? []).map((each) => ({ ...each, isGone: false })),
  ];
  return uniqueBy(all, addressOf);
}

function isRunning({ isGone, body }: Candidate): boolean {
  return !isGone && Boolean(dig(body, 'status', 'readyReplicas') ?? dig(body, 'status', 'numberReady'));
}

async function describe(snapshot: Snapshot, workload: Candidate): Promise<FinalizerController> {
  const [row] = workload.isGone ? await snapshot.select('objects', { where: { uid: workload.uid } }) : [];
  if (!row)
    return {
      ...toRef(workload),
      state: isRunning(workload) ? 'running' : 'down',
      goneAt: null,
      deletedBy: null,
    };
  const deletedBy =
    (await deleterOf(snapshot, row)) ?? (await causesOf(snapshot, row, undefined)).causes.at(-1)?.actor;
  return { ...toRef(workload), state: 'gone', goneAt: row.goneAt, deletedBy: deletedBy ?? null };
}
