import { linkContextOf, readAnnotationLink } from '@sexton/controllers';
import {
  DECIDER_VERSION,
  describeObject,
  describeTrigger,
  isRestoredFromBackup,
  LINK_SOURCES,
  type TriggerRef,
} from '@sexton/model';
import { objectNamed, rowOf } from '@sexton/state';
import { trackedInstallationsOf } from './installations.ts';
import type { Inventory, Scanned } from './inventory.ts';
import type { Leftover } from './report.ts';

/** Whether what an object was made for, or by, is gone. It is `tied` if that may still be there, and so has a use for it. */
export function findOrphan(inventory: Inventory, scanned: Scanned): Leftover | 'tied' | undefined {
  const { view } = inventory;
  const object = rowOf(view, 'objects', scanned.uid);
  if (!object) return undefined;
  const subject = { view, object, body: scanned.content, decider: DECIDER_VERSION };

  for (const tool of LINK_SOURCES) {
    const link = tool.read(linkContextOf(subject));
    if (!link) continue;
    const { intent, named } = link;
    if (intent.type === 'stays') return 'tied';
    if (
      intent.type === 'unknown' &&
      !objectNamed(view, intent.policy) &&
      tool.policyKinds.every((kind) => inventory.isRead(kind, ''))
    )
      return orphan(
        'policy-gone',
        `${tool.name} made it under the policy ${describeObject(intent.policy)}, which is gone.`,
      );
    return intent.type === 'goes-with-policy' || 'action' in named
      ? 'tied'
      : ofTrigger(inventory, scanned, named.trigger, tool.name);
  }
  const named = readAnnotationLink(subject);
  if (named) return 'action' in named ? 'tied' : ofTrigger(inventory, scanned, named.trigger);

  // Flux can keep a release's record in another namespace than its objects, so one installation that exists is enough.
  const installations = trackedInstallationsOf(inventory, scanned);
  const [first] = installations;
  return first && installations.every(({ standing }) => standing === 'gone')
    ? orphan('installation-gone', `It was part of ${first.name}, which is gone.`)
    : undefined;
}

function ofTrigger(
  inventory: Inventory,
  { content }: Scanned,
  trigger: TriggerRef,
  tool?: string,
): Leftover | 'tied' {
  if (!inventory.isGone(trigger)) return 'tied';
  const fact = `${tool ? `${tool} made it for` : 'Its trigger is'} ${describeTrigger(trigger)}, which is gone.`;
  const doubt = objectNamed(inventory.view, trigger)
    ? 'Another object has that name now.'
    : isRestoredFromBackup(content) && 'It was restored from a backup, and the trigger may be next.';
  const leftover = orphan(tool ? 'policy-trigger-gone' : 'trigger-gone', doubt ? `${fact} ${doubt}` : fact);
  return doubt ? { ...leftover, confidence: 'low' } : leftover;
}

function orphan(reason: Leftover['reason'], evidence: string): Leftover {
  return { finding: 'orphan', reason, confidence: 'high', evidence };
}
