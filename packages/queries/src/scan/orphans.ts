import { linkContextOf, readAnnotationLink } from '@sexton/controllers';
import {
  CRD,
  crdNameOf,
  DECIDER_VERSION,
  describeObject,
  describeTrigger,
  isClusterMade,
  isRestoredFromBackup,
  LINK_SOURCES,
  memoizedFor,
  NAMESPACE,
  type TriggerRef,
} from '@sexton/model';
import { objectNamed, referrersOf, rowOf } from '@sexton/state';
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

const byUidIn = memoizedFor(
  (inventory: Inventory) => new Map(inventory.all().map((each) => [each.uid, each])),
);

/** An orphan can have found another user. It is wanted then, unless that user is left over too. */
export function withUsers(inventory: Inventory, object: Scanned, leftover: Leftover): Leftover {
  const isWanted = (user: Scanned): boolean => !isLeftOver(inventory, user);
  const scannedAs = (uid: string): Scanned | [] => byUidIn(inventory).get(uid) ?? [];
  const referrers = referrersOf(inventory.view, object).flatMap(scannedAs);
  const wanted = referrers.find(isWanted);
  const content = contentsOf(inventory, object)
    .flatMap(({ uid }) => scannedAs(uid))
    .find(isWanted);
  const referrer = wanted ?? referrers[0];
  const evidence = [
    leftover.evidence,
    referrer && `${describeObject(referrer)} still refers to it.`,
    content && `${describeObject(content)} would go with it.`,
  ];
  return {
    ...leftover,
    confidence: wanted || content ? 'low' : leftover.confidence,
    evidence: evidence.filter(Boolean).join(' '),
  };
}

function contentsOf(inventory: Inventory, { kind, name }: Scanned): readonly { uid: string }[] {
  if (kind === NAMESPACE)
    return inventory.view.lookUp('residents', name).filter((each) => !isClusterMade(each));
  const defined = kind === CRD && inventory.kinds.find((info) => crdNameOf(info) === name);
  return defined ? inventory.ofKind(defined.kind) : [];
}

/** Whether an object is an orphan, or is owned by one at any remove. */
function isLeftOver(inventory: Inventory, object: Scanned): boolean {
  const lineage = new Set([object]);
  for (const each of lineage) {
    if (typeof findOrphan(inventory, each) === 'object') return true;
    for (const { uid } of each.owners) lineage.add(byUidIn(inventory).get(uid) ?? each);
  }
  return false;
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
