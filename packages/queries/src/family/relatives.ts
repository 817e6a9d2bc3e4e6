import type { Snapshot } from '@sexton/engine';
import { isContainer } from '@sexton/guards';
import { CRD, crdNameOf, instantOf, type TriggerRef, uniqueBy } from '@sexton/model';
import type { Row } from '@sexton/state';
import { nearestStepOf } from '../why/causes.ts';
import type { FamilyEdge } from './report.ts';

export const MAX_RELATIVES = 10_000;
const MAX_ANCESTORS = 100;

export type Relative = TriggerRef & { readonly uid: string };
/** An edge whose start and end have yet to be read from the records. */
export type UndatedEdge = Omit<FamilyEdge, 'since' | 'until'> & { readonly isUndone: boolean };

export interface Relatives {
  /** The object, all that has ever stood above it, and then all below those, the nearest and latest first. */
  readonly members: readonly Relative[];
  /** All but those of owners, which each version of an object states. */
  readonly undatedEdges: readonly UndatedEdge[];
  readonly truncated: boolean;
}

export async function relativesOf(snapshot: Snapshot, root: Row<'objects'>): Promise<Relatives> {
  const members = new Map<string, Relative>([[root.uid, root]]);
  const undatedEdges = new Map<string, UndatedEdge>();
  const addEdge = (edge: UndatedEdge): unknown =>
    undatedEdges.set(`${edge.from}/${edge.to}/${edge.link}`, edge);
  const containers = isContainer(root) ? [root] : [];

  for (const { uid } of members.values()) {
    const [object] = await snapshot.select('objects', { where: { uid } });
    if (!object) continue;
    members.set(uid, object);
    const step = await nearestStepOf(snapshot, object);
    const isContained = step?.link === 'namespace' || step?.link === 'crd';
    const [container] = isContained
      ? await snapshot.select('objects', { where: { uid: step.name.uid ?? '' } })
      : [];
    if (container) {
      containers.push(container);
      addEdge(containment(container, uid));
    }
    for (const parent of [...(await parentsOf(snapshot, object)), ...(container ? [container] : [])])
      if (!members.has(parent.uid) && members.size < MAX_ANCESTORS) members.set(parent.uid, parent);
  }

  for (let level = [...members.keys()]; level.length > 0; ) {
    const found = [
      ...(await triggerEdges(snapshot, level)),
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
    for (const edge of found) addEdge(edge);
    if (children.length > room)
      return { members: [...members.values()], undatedEdges: [...undatedEdges.values()], truncated: true };
    containers.push(...children.filter((child) => isContainer(child) && (child.goneAt || child.terminating)));
    level = children.map(({ uid }) => uid);
  }
  return { members: [...members.values()], undatedEdges: [...undatedEdges.values()], truncated: false };
}

function containment({ uid, kind }: Row<'objects'>, to: string): UndatedEdge {
  return { from: uid, to, link: kind === CRD ? 'crd' : 'namespace', rule: null, isUndone: false };
}

function parentsOf(snapshot: Snapshot, { uid, namespace }: Row<'objects'>): Promise<Relative[]> {
  return snapshot.evaluate((view) => [
    ...view
      .rows('ownership', uid)
      .map((row) => ({ uid: row.ownerUid, kind: row.ownerKind, namespace, name: row.ownerName })),
    ...view
      .rows('downstreams', uid)
      .flatMap(({ triggerUid: uid, triggerKind: kind, triggerNamespace: namespace, triggerName: name }) =>
        uid === null ? [] : { uid, kind, namespace, name },
      ),
    ...view.rows('generated', uid).map((row) => ({ ...row.trigger, uid: row.triggerUid })),
  ]);
}

/** All that these objects have ever owned or triggered. */
export async function childrenOf(snapshot: Snapshot, uids: readonly string[]): Promise<string[]> {
  const owned = await snapshot.select('ownership', { where: { ownerUid: { in: uids } } });
  return [
    ...new Set([...owned.map(({ uid }) => uid), ...(await triggerEdges(snapshot, uids)).map(({ to }) => to)]),
  ];
}

async function triggerEdges(snapshot: Snapshot, triggers: readonly string[]): Promise<UndatedEdge[]> {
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

/** What lived in each while it did. What has an owner is linked to the owner instead. */
async function contentsOf(snapshot: Snapshot, containers: readonly Row<'objects'>[]): Promise<UndatedEdge[]> {
  const undatedEdges: UndatedEdge[] = [];
  for (const container of uniqueBy(containers, ({ uid }) => uid)) {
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
    for (const { uid } of contents) if (!owned.has(uid)) undatedEdges.push(containment(container, uid));
  }
  return undatedEdges;
}
