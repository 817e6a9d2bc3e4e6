import { controllerFinalizers } from '@sexton/controllers';
import { recordsOfType, type Snapshot } from '@sexton/engine';
import { describeObject, dig, digList, FINALIZER, groupBy, managerEntriesOf } from '@sexton/model';
import { entriesChanged, managerNames } from '../changes/field-changes.ts';
import { fromRef } from '../object-ref.ts';
import { readVersions } from '../past/versions.ts';
import type { Blocker, FinalizerController, Remedy } from './blocker.ts';
import { controllerFinder } from './find-controller.ts';
import { kubectl } from './leaf.ts';
import type { ObjectSource, Present } from './source.ts';

/** A finalizer is added soon after an object is created, if at all. */
const MAX_VERSIONS = 200;

export type FinalizerFacts = Pick<Blocker, 'finalizers' | 'detail' | 'managers' | 'controller' | 'remedies'>;

/**
 * Says who added some finalizers of an object, what has become of their controller, and what to do. Each manager's are
 * told apart, as one controller that is gone is no reason to remove the finalizer of another.
 */
export function finalizerExplainer(
  snapshot: Snapshot,
  source: ObjectSource,
): (object: Present, finalizers: readonly string[]) => Promise<FinalizerFacts[]> {
  const findController = controllerFinder(snapshot, source);
  return async (object, overdue) => {
    const foreign: { finalizer: string; managers: string[] }[] = [];
    for (const finalizer of controllerFinalizers({ finalizers: [...overdue] }))
      foreign.push({ finalizer, managers: await managersOf(snapshot, object, finalizer) });
    if (foreign.length === 0) {
      const [detail, remedies] = [`${waitsFor(overdue)}.`, [remedyForOwn(object, overdue)]];
      return [{ finalizers: [...overdue], detail, managers: [], controller: null, remedies }];
    }
    const facts: FinalizerFacts[] = [];
    for (const group of groupBy(
      foreign,
      ({ managers, finalizer }) => managers.join() || finalizer,
    ).values()) {
      const [finalizers, { managers }] = [group.map(({ finalizer }) => finalizer), group[0]];
      const controller = await findController(object, finalizers, managers);
      // Kubernetes calls a client that gives no name "unknown".
      const named = managers.filter((manager) => manager !== 'unknown');
      const added = named.length > 0 ? `, which ${named.join(' or ')} added` : '';
      facts.push({
        finalizers,
        detail: `${waitsFor(finalizers)}${added}. ${describeController(controller)}`,
        managers,
        controller,
        remedies: [remedyFor(controller), ...removalOf(object, finalizers)],
      });
    }
    return facts;
  };
}

function waitsFor(finalizers: readonly string[]): string {
  return `It waits for the finalizer${finalizers.length > 1 ? 's' : ''} ${finalizers.join(', ')}`;
}

async function managersOf(snapshot: Snapshot, { uid, body }: Present, finalizer: string): Promise<string[]> {
  const holders = managerEntriesOf(body).filter(({ fieldsV1 }) =>
    dig(fieldsV1, 'f:metadata', 'f:finalizers', `v:${JSON.stringify(finalizer)}`),
  );
  if (holders.length > 0) return managerNames(holders);
  // The log keeps no field sets for what a controller made, so this is whoever wrote the version that brought the finalizer.
  const versions = await recordsOfType(snapshot, 'observed', { subject: uid, limit: MAX_VERSIONS });
  const index = versions.findIndex(({ entry }) => entry.finalizers.includes(finalizer));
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
  const advice = `As a last resort, remove the finalizer${finalizers.length > 1 ? 's' : ''}. Whatever the controller would have cleaned up is then left behind.`;
  return rest.length < all.length
    ? [{ advice, command: kubectl('patch', object, '--type=json', '-p', JSON.stringify(patch)) }]
    : [];
}
