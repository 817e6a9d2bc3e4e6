import type { Snapshot } from '@sexton/engine';
import { CRD, crdNameOf, instantOf, NAMESPACE, type TriggerRef } from '@sexton/model';
import type { Row } from '@sexton/state';
import { nearestStepOf } from '../why/causes.ts';
import type { Tie } from './report.ts';

export const MAX_RELATIVES = 10_000;
const MAX_ANCESTORS = 100;

export type Relative = TriggerRef & { readonly uid: string };
/** Its span is for the records to say. */
export type Bond = Omit<Tie, 'since' | 'until'> & { readonly isUndone: boolean };

export interface Relatives {
  /** The object, all that has ever stood above it, and then all below those, the nearest and latest first. */
  readonly members: readonly Relative[];
  /** All but those of owners, which each version of an object states. */
  readonly bonds: readonly Bond[];
  readonly truncated: boolean;
}

export async function relativesOf(snapshot: Snapshot, root: Row<'objects'>): Promise<Relatives> {
  const members = new Map<string, Relative>([[root.uid, root]]);
  const bonds = new Map<string, Bond>();
  const bind = (bond: Bond): unknown => bonds.set(`${bond.from}/${bond.to}/${bond.link}`, bond);
  const containers = [NAMESPACE, CRD].includes(root.kind) ? [root] : [];

  for (const { uid } of members.values()) {
    const [object] = await snapshot.select('objects', { where: { uid } });
    if (!object) continue;
    members.set(uid, object);
    const step = await nearestStepOf(snapshot, object);
    const [container] =
      step?.link === 'namespace' || step?.link === 'crd'
        ? await snapshot.select('objects', { where: { uid: step.name.uid ?? '' } })
        : [];
    if (container) {
      containers.push(container);
      bind(containment(container, uid));
    }
    for (const parent of [...(await parentsOf(snapshot, object)), ...(container ? [container] : [])])
      if (!members.has(parent.uid) && members.size < MAX_ANCESTORS) members.set(parent.uid, parent);
  }

  for (let level = [...members.keys()]; level.length > 0; ) {
    const found = [
      ...(await triggerBonds(snapshot, level)),
      ...(await contentsOf(snapshot, containers.splice(0))),
    ];
    const owned = await snapshot.select('ownership', { where: { ownerUid: { in: level } } });
    const uids = new Set([...found.map(({ to }) => to), ...owned.map(({ uid }) => uid)]);
    const room = MAX_RELATIVES - members.size;
    const children = await snapshot.select('objects', {
      where: { uid: { in: [...uids].filter((uid) => !members.has(uid)) } },
      orderBy: 'position',
      descending: true,
      limit: room + 1,
    });
    for (const child of children.slice(0, room)) members.set(child.uid, child);
    for (const bond of found) bind(bond);
    if (children.length > room)
      return { members: [...members.values()], bonds: [...bonds.values()], truncated: true };
    containers.push(...children.filter(isLeavingContainer));
    level = children.map(({ uid }) => uid);
  }
  return { members: [...members.values()], bonds: [...bonds.values()], truncated: false };
}

function isLeavingContainer({ kind, goneAt, terminating }: Row<'objects'>): boolean {
  return [NAMESPACE, CRD].includes(kind) && (goneAt !== null || terminating);
}

function containment({ uid, kind }: Row<'objects'>, to: string): Bond {
  return { from: uid, to, link: kind === CRD ? 'crd' : 'namespace', rule: null, isUndone: false };
}

function parentsOf(snapshot: Snapshot, { uid, namespace }: Row<'objects'>): Promise<Relative[]> {
  return snapshot.evaluate((view) => [
    ...view
      .rows('ownership', uid)
      .map((row) => ({ uid: row.ownerUid, kind: row.ownerKind, namespace, name: row.ownerName })),
    ...view.rows('downstreams', uid).flatMap((row) =>
      row.triggerUid === null
        ? []
        : {
            uid: row.triggerUid,
            kind: row.triggerKind,
            namespace: row.triggerNamespace,
            name: row.triggerName,
          },
    ),
    ...view.rows('generated', uid).map((row) => ({ ...row.trigger, uid: row.triggerUid })),
  ]);
}

async function triggerBonds(snapshot: Snapshot, triggers: readonly string[]): Promise<Bond[]> {
  const where = { triggerUid: { in: triggers } };
  const rows = [
    ...(await snapshot.select('downstreams', { where })),
    ...(await snapshot.select('generated', { where })),
  ];
  return rows.map(({ triggerUid, uid, rule, closedAs }) => ({
    from: triggerUid ?? '',
    to: uid,
    link: 'trigger',
    rule,
    isUndone: closedAs === 'unlinked',
  }));
}

/** What lived in each while it did. What has an owner hangs on that instead. */
async function contentsOf(snapshot: Snapshot, containers: readonly Row<'objects'>[]): Promise<Bond[]> {
  const bonds: Bond[] = [];
  for (const container of new Map(containers.map((each) => [each.uid, each])).values()) {
    const { kind, name, createdAt, goneAt } = container;
    const defined = (await snapshot.select('kinds')).find((info) => crdNameOf(info) === name);
    const scope = kind === CRD ? { kind: defined?.kind ?? '' } : { namespace: name };
    const from = createdAt ?? instantOf(0);
    const contents = await snapshot.select('objects', {
      where: { ...scope, createdAt: goneAt ? { atLeast: from, atMost: goneAt } : { atLeast: from } },
      orderBy: 'position',
      descending: true,
      limit: MAX_RELATIVES,
    });
    const where = { uid: { in: contents.map(({ uid }) => uid) } };
    const owned = new Set((await snapshot.tally('ownership', ['uid'], where)).map(({ uid }) => uid));
    for (const { uid } of contents) if (!owned.has(uid)) bonds.push(containment(container, uid));
  }
  return bonds;
}
