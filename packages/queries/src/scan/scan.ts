import type { Clock, StoreReader } from '@sexton/engine';
import {
  DEFAULT_PROTECTION,
  digText,
  type Kind,
  labelOf,
  NAMED_ONLY,
  NAMESPACE,
  Problem,
  type Protection,
  resolveKind,
  sortedBy,
  splitKind,
  standingUseOf,
  whyProtected,
  withBuiltInKinds,
} from '@sexton/model';
import { objectNamed } from '@sexton/state';
import { caveatsOf } from '../caveats.ts';
import { readCommittedWithStatus } from '../log-status.ts';
import { toRef } from '../object-ref.ts';
import { parseChoices } from '../paging.ts';
import { findDangling } from './dangling.ts';
import { findFinished } from './finished.ts';
import type { Inventory, Scanned } from './inventory.ts';
import { findOrphan, withUsers } from './orphans.ts';
import { confidence, type Leftover, type ScanItem, type ScanQuery, type ScanReport } from './report.ts';
import { suggestionFor } from './suggest.ts';
import { inventoryOfLog } from './take-inventory.ts';
import { findUnused } from './unused.ts';

const KUBERNETES_MANAGERS = [
  'kube-apiserver',
  'kube-controller-manager',
  'kube-scheduler',
  'kubeadm',
  'kubelet',
];
const QUANTITY = /^([\d.]+(?:e\d+)?)([kKMGTPE]?)(i?)$/;

/** The leftovers among the living objects of a log. */
export function scanLog(store: StoreReader, clock: Clock, query: ScanQuery): Promise<ScanReport> {
  return readCommittedWithStatus(store, clock, async (snapshot, logStatus) => {
    const report = scan(await inventoryOfLog(snapshot, logStatus), query, logStatus.cluster?.protection);
    // The kinds that are out of view are under `unchecked`.
    return {
      ...report,
      unseen: caveatsOf(logStatus).filter(({ code }) =>
        ['exported', 'not-recording', 'namespaces'].includes(code),
      ),
    };
  });
}

export function scan(
  inventory: Inventory,
  query: ScanQuery,
  protection: Protection = DEFAULT_PROTECTION,
): ScanReport {
  const [least = 'medium'] = parseChoices('confidence', query.minConfidence ?? 'medium', confidence.options);
  const kind = query.kind === undefined ? undefined : kindIn(inventory, query.kind);
  const homeOf = ({ kind, namespace, name }: Pick<Scanned, 'kind' | 'namespace' | 'name'>): string =>
    kind === NAMESPACE ? name : namespace;
  if (
    query.namespace !== undefined &&
    inventory.isGone({ kind: NAMESPACE, namespace: '', name: query.namespace })
  )
    throw new Problem('not-found', `There is no namespace "${query.namespace}".`);

  const objects = inventory.all();
  const found = objects.flatMap((object) => {
    const isAsked =
      (kind ?? object.kind) === object.kind && (query.namespace ?? homeOf(object)) === homeOf(object);
    const leftover =
      isAsked && !isAccountedFor(inventory, object, protection) && leftoverOf(inventory, object);
    return leftover ? toItem(object, leftover) : [];
  });
  const items = found
    .filter((item) => confidence.options.indexOf(item.confidence) >= confidence.options.indexOf(least))
    .map((item) => (query.suggest ? { ...item, suggestion: suggestionFor(item) } : item));
  const unread = [...inventory.unread].map(([each, message]) => ({
    group: splitKind(each).group,
    kind: splitKind(each).name,
    message,
  }));
  const undiscovered = [...inventory.undiscovered].map(([group, message]) => ({ group, kind: '*', message }));
  return {
    items: sortedBy(items, ({ namespace, kind, name }) => [namespace, kind, name].join('\0')),
    belowConfidence: found.length - items.length,
    unchecked: sortedBy([...unread, ...undiscovered], ({ group, kind }) => `${group}/${kind}`),
    scanned: objects.length,
    unseen: [],
  };
}

function kindIn({ kinds }: Inventory, spelling: string): Kind {
  const resolved = resolveKind(spelling, withBuiltInKinds(kinds));
  if (resolved.type === 'found') return resolved.info.kind;
  throw new Problem('input', resolved.message);
}

/** Whether an object is on its way out, is meant to stay, or is Kubernetes', an owner's or a rule's to look after. */
function isAccountedFor(
  { view, at, generated }: Inventory,
  object: Scanned,
  protection: Protection,
): boolean {
  const { terminating, keptBy, owners, managers, namespace, name, content, createdAt } = object;
  const isKubernetes =
    name.startsWith('system:') ||
    labelOf(content, 'addonmanager.kubernetes.io/mode') !== undefined ||
    (managers.length > 0 && managers.every((manager) => KUBERNETES_MANAGERS.includes(manager)));
  return Boolean(
    terminating ||
      objectNamed(view, { kind: NAMESPACE, namespace: '', name: namespace })?.terminating ||
      keptBy ||
      whyProtected(object, protection, NAMED_ONLY) ||
      owners.length > 0 ||
      generated.has(object.uid) ||
      isKubernetes ||
      standingUseOf(object, content) ||
      // What refers to it may be of a kind that had been listed already.
      (createdAt && createdAt > at),
  );
}

function leftoverOf(inventory: Inventory, object: Scanned): Leftover | undefined {
  const orphan = findOrphan(inventory, object);
  if (orphan === 'tied') return undefined;
  return orphan
    ? withUsers(inventory, object, orphan)
    : (findDangling(inventory, object) ?? findFinished(inventory, object) ?? findUnused(inventory, object));
}

function toItem(object: Scanned, leftover: Leftover): ScanItem {
  const { uid, createdAt } = object;
  return {
    ...toRef(object),
    uid,
    createdAt,
    unusedSince: null,
    ...leftover,
    storageBytes: storageBytesOf(object),
  };
}

function storageBytesOf({ content }: Scanned): number | null {
  const quantity =
    digText(content, 'spec', 'resources', 'requests', 'storage') ??
    digText(content, 'spec', 'capacity', 'storage');
  const [, amount, prefix = '', binary] = QUANTITY.exec(quantity ?? '') ?? [];
  return amount
    ? Number(amount) * (binary ? 1024 : 1000) ** (prefix ? 'KMGTPE'.indexOf(prefix.toUpperCase()) + 1 : 0)
    : null;
}
