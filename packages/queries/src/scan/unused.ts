import {
  CRD,
  canReferTo,
  crdNameOf,
  describeObject,
  digText,
  isClusterMade,
  memoizedFor,
  NAMESPACE,
  REFERABLE_KINDS,
  scopeOfReferrers,
  splitKind,
} from '@sexton/model';
import { hiddenReferrerOf, referrersOf } from '@sexton/state';
import { whyShipped } from './installations.ts';
import type { Inventory, Scanned } from './inventory.ts';
import { whyExpected, whyReadable } from './readers.ts';
import type { Leftover } from './report.ts';

export function findUnused(inventory: Inventory, object: Scanned): Leftover | undefined {
  if (REFERABLE_KINDS.includes(object.kind)) return withNoReferrer(inventory, object);
  if (object.kind === 'PersistentVolume') return released(object);
  if (object.kind === CRD) return withNoObjects(inventory, object);
  return object.kind === NAMESPACE ? empty(inventory, object) : undefined;
}

/** It is `high` with proof that it once had a user, and `low` with any reason to doubt. */
function unused(
  reason: Leftover['reason'],
  fact: string,
  proof: string | false | undefined,
  doubt: string | undefined,
): Leftover {
  const confidence = doubt ? 'low' : proof ? 'high' : 'medium';
  return { finding: 'unused', reason, confidence, evidence: [fact, proof, doubt].filter(Boolean).join(' ') };
}

const scopesReadIn = memoizedFor((_inventory: Inventory) => new Map<string, boolean>());

function areReferrersRead(inventory: Inventory, { kind, namespace }: Scanned): boolean {
  const [known, key] = [scopesReadIn(inventory), `${kind}/${namespace}`];
  const areRead =
    known.get(key) ??
    inventory.kinds.every(
      (info) => !canReferTo(info, kind) || inventory.isRead(info.kind, scopeOfReferrers(info, namespace)),
    );
  known.set(key, areRead);
  return areRead && inventory.undiscovered.size === 0;
}

function withNoReferrer(inventory: Inventory, object: Scanned): Leftover | undefined {
  if (referrersOf(inventory.view, object).length > 0 || !areReferrersRead(inventory, object))
    return undefined;
  const { lastUse = null, firstSeenAt } = object.history ?? {};
  const fact = `Nothing refers to it${firstSeenAt && !lastUse ? `, and Sexton has watched it since ${firstSeenAt} without seeing it in use` : ''}.`;
  const proof = lastUse ? `${describeObject(lastUse.by)} did until ${lastUse.at}.` : undefined;
  const hidden = hiddenReferrerOf(inventory.view, object);
  const doubt =
    (hidden && `${describeObject(hidden)} has a redacted field that may name it.`) ??
    whyReadable(inventory, object) ??
    whyShipped(inventory, object, lastUse !== null);
  return { ...unused('no-referrer', fact, proof, doubt), unusedSince: lastUse?.at ?? null };
}

function released({ content, history }: Scanned): Leftover | undefined {
  if (digText(content, 'status', 'phase') !== 'Released') return undefined;
  const [namespace, name] = ['namespace', 'name'].map((key) => digText(content, 'spec', 'claimRef', key));
  const leftover = unused(
    'released',
    'It is released, and no claim can bind to it.',
    `Its claim ${namespace}/${name} is gone.`,
    undefined,
  );
  return { ...leftover, unusedSince: history?.lastUse?.at ?? null };
}

function withNoObjects(inventory: Inventory, crd: Scanned): Leftover | undefined {
  const { kind } = inventory.kinds.find((info) => crdNameOf(info) === crd.name) ?? {};
  if (!kind || !inventory.isRead(kind, '') || inventory.ofKind(kind).length > 0) return undefined;
  const { group } = splitKind(kind);
  const sibling = inventory.kinds.find(
    (info) => splitKind(info.kind).group === group && inventory.ofKind(info.kind).length > 0,
  );
  const wasUsed = inventory.emptied.has(kind);
  const doubt =
    whyExpected(inventory, group) ??
    (sibling && `Its group has objects of ${sibling.kind}.`) ??
    whyShipped(inventory, crd, wasUsed);
  return unused(
    'no-objects',
    'No object of its kind exists.',
    wasUsed && 'The log has some that were deleted.',
    doubt,
  );
}

function empty(inventory: Inventory, namespace: Scanned): Leftover | undefined {
  const { name } = namespace;
  const isRead =
    inventory.undiscovered.size === 0 &&
    inventory.kinds.every((info) => !info.namespaced || inventory.isRead(info.kind, name));
  if (!isRead || !inventory.view.lookUp('residents', name).every(isClusterMade)) return undefined;
  const wasUsed = inventory.emptied.has(name);
  const fact = 'It holds only what Kubernetes puts into every namespace.';
  return unused(
    'empty',
    fact,
    wasUsed && 'The log has objects that were deleted from it.',
    whyShipped(inventory, namespace, wasUsed),
  );
}
