import { isContainer, type LiveInventory } from '@sexton/guards';
import { addressOf, type Kind, type LiveObject, NAMESPACE, type PlanInput } from '@sexton/model';
import { controllerFinalizers } from './operators.ts';
import { isLongRunning } from './outline.ts';
import { liveObjectOf } from './plan-actions.ts';
import { isRbac } from './rights.ts';
import type { Phase } from './stages.ts';

/** Kubernetes holds these until the Pods that use them are gone, so they cannot go before the workloads. */
const HELD_FOR_PODS: readonly Kind[] = ['PersistentVolume', 'PersistentVolumeClaim'];

export type EarlyPhase = (object: LiveObject) => Phase | undefined;

/**
 * Says which objects must go ahead of the input's workloads, and in which phase. Any workload may be
 * the one that removes a finalizer, and going early does no harm, so nothing needs to show that it is.
 */
export function earlyPhases({ wanted, finalizations }: PlanInput, inventory: LiveInventory): EarlyPhase {
  const workloads = new Map(
    wanted.filter((each) => isLongRunning(each) && liveObjectOf(each)).map((each) => [addressOf(each), each]),
  );
  const controllersOf = new Map(
    finalizations.flatMap(({ controllers, objects }) =>
      objects.map(({ uid }) => [uid, controllers] as const),
    ),
  );
  const needsController = (each: LiveObject): boolean =>
    controllerFinalizers(each).length > 0 && !HELD_FOR_PODS.includes(each.kind);

  return (object) => {
    if (workloads.size === 0 || HELD_FOR_PODS.includes(object.kind)) return undefined;
    if (isContainer(object)) {
      // Its contents must go before it, so it can go early only if its controller is known and runs outside it.
      const isInside = (address: string): boolean =>
        object.kind === NAMESPACE && workloads.get(address)?.namespace === object.name;
      return controllersOf.get(object.uid)?.some(isInside) === false ? 'containers' : undefined;
    }
    if (![object, ...inventory.dependentsOf([object.uid])].some(needsController)) return undefined;
    return isLongRunning(object) ? 'workloads' : isRbac(object) ? 'rights' : 'objects';
  };
}
