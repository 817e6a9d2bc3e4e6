import { controllerFinalizers } from '@sexton/controllers';
import { recordsOfType, type Snapshot } from '@sexton/engine';
import { describeObject, dig, digList, FINALIZER, managerEntriesOf } from '@sexton/model';
import { entriesChanged, managerNames } from '../changes/field-changes.ts';
import { fromRef } from '../object-ref.ts';
import { readVersions } from '../past/versions.ts';
import type { Blocker, FinalizerController, Remedy } from './blocker.ts';
import { controllerFinder } from './find-controller.ts';
import { kubectl } from './leaf.ts';
import type { ObjectSource, Present } from './source.ts';

/** A finalizer is added soon after an object is created, if at all. */
const MAX_VERSIONS = 200;

export type FinalizerFacts = Pick<Blocker, 'detail' | 'managers' | 'controller' | 'remedies'>;

/** Says who added some finalizers of an object, what has become of their controller, and what to do. */
export function finalizerExplainer(
  snapshot: Snapshot,
  source: ObjectSource,
): (object: Present, finalizers: readonly string[]) => Promise<FinalizerFacts> {
  const findController = controllerFinder(snapshot, source);
  return async (object, finalizers) => {
    const named = `It waits for the finalizer${finalizers.length > 1 ? 's' : ''} ${finalizers.join(', ')}`;
    const foreign = controllerFinalizers({ finalizers: [...finalizers] });
    if (foreign.length === 0)
      return {
        detail: `${named}.`,
        managers: [],
        controller: null,
        remedies: [remedyForOwn(object, finalizers)],
      };
    const managers = await managersOf(snapshot, object, foreign);
    const controller = await findController(object, foreign, managers);
    const added = managers.length > 0 ? `, which ${managers.join(' or ')} added` : '';
    return {
      detail: `${named}${added}. ${describeController(controller)}`,
      managers,
      controller,
      remedies: [remedyFor(controller), ...removalOf(object, foreign)],
    };
  };
}

async function managersOf(
  snapshot: Snapshot,
  { uid, body }: Present,
  finalizers: readonly string[],
): Promise<string[]> {
  const holders = managerEntriesOf(body).filter(({ fieldsV1 }) =>
    finalizers.some((each) => dig(fieldsV1, 'f:metadata', 'f:finalizers', `v:${JSON.stringify(each)}`)),
  );
  if (holders.length > 0) return managerNames(holders);
  // The log keeps no field sets for what a controller made, so this is whoever wrote the version that brought the finalizer.
  const versions = await recordsOfType(snapshot, 'observed', { subject: uid, limit: MAX_VERSIONS });
  const index = versions.findIndex(({ entry }) => finalizers.some((each) => entry.finalizers.includes(each)));
  const positions = versions.slice(Math.max(0, index - 1), index + 1).map(({ position }) => position);
  const [after, before] = (await readVersions(snapshot, positions)).reverse();
  return managerNames(entriesChanged(before?.body, after?.body).filter(({ subresource }) => !subresource));
}

function describeController(controller: FinalizerController | null): string {
  if (!controller) return 'Sexton cannot tell which controller that belongs to.';
  const { state, goneAt, deletedBy } = controller;
  const how = {
    running: 'is running',
    down: 'has no Pod that is ready',
    gone: `was deleted at ${goneAt}${deletedBy ? ` by ${deletedBy.username}` : ''}`,
  };
  return `Its controller seems to be ${describeObject(fromRef(controller))}, which ${how[state]}.`;
}

function remedyFor(controller: FinalizerController | null): Remedy {
  if (!controller)
    return { advice: 'Find the controller, get it running, and let it finish.', command: null };
  if (controller.state === 'gone')
    return {
      advice: 'Bring the controller back with its rights, let it finish, and then remove it again.',
      command: ['sexton', 'restore', controller.uid ?? ''],
    };
  return controller.state === 'down'
    ? {
        advice: 'Get the controller running, and let it finish.',
        command: kubectl('describe', fromRef(controller)),
      }
    : {
        advice: "The controller's log should say why it has not finished.",
        command: kubectl('logs', fromRef(controller)),
      };
}

function remedyForOwn({ uid }: Present, finalizers: readonly string[]): Remedy {
  return finalizers.includes(FINALIZER)
    ? {
        advice: 'Sexton removes its finalizer once all that it generated for this is gone.',
        command: ['sexton', 'why', uid],
      }
    : {
        advice: 'Kubernetes or its cloud provider removes this. Check that their controllers are running.',
        command: null,
      };
}

/** The patch changes nothing unless the object and its list of finalizers are still the same. */
function removalOf(object: Present, finalizers: readonly string[]): Remedy[] {
  const all = digList(object.body, 'metadata', 'finalizers');
  const rest = all.filter((each) => !finalizers.includes(String(each)));
  const patch = [
    { op: 'test', path: '/metadata/uid', value: object.uid },
    { op: 'test', path: '/metadata/finalizers', value: all },
    { op: 'replace', path: '/metadata/finalizers', value: rest },
  ];
  const advice =
    'As a last resort, remove the finalizer. Whatever the controller would have cleaned up is then left behind.';
  return rest.length < all.length
    ? [{ advice, command: kubectl('patch', object, '--type=json', '-p', JSON.stringify(patch)) }]
    : [];
}
