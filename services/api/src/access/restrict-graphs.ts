import type { Family, Tree } from '@sexton/queries';
import { restrictReferrers } from './restrict-referrers.ts';
import { filterBy, type Named } from './rights.ts';
import { redactCaveats, WITHHELD } from './withheld.ts';

type Sees = (object: Named) => Promise<boolean>;

/** The sentences of these name no object but their own. An audit event says what `why` tells the same caller. */
const PLAIN_TYPES = ['observed', 'gone', 'attempt', 'audit'];

export async function restrictTree(tree: Tree, sees: Sees): Promise<Tree> {
  return {
    ...redactCaveats(tree),
    ...(await visiblePart(tree, sees)),
    ...(await restrictReferrers(tree, sees)),
  };
}

export async function restrictFamily(family: Family, sees: Sees): Promise<Family> {
  const { nodes, edges } = await visiblePart(family, sees);
  const visible = new Set(nodes.map(({ uid }) => uid));
  // A trigger's writes would tell of its downstreams by their very number.
  const frames = family.frames
    .filter(({ uid, type }) => visible.has(uid) && !type.startsWith('write-'))
    .map((frame) => (PLAIN_TYPES.includes(frame.type) ? frame : { ...frame, summary: WITHHELD }));
  return { ...redactCaveats(family), nodes, edges, frames };
}

/** What hangs on the root only through a hidden object is hidden with it. */
async function visiblePart<Node extends Named & { uid: string }, Edge extends { from: string; to: string }>(
  { root, nodes, edges }: { root: string; nodes: readonly Node[]; edges: readonly Edge[] },
  sees: Sees,
): Promise<{ nodes: Node[]; edges: Edge[] }> {
  const visible = new Set((await filterBy(nodes, sees)).map(({ uid }) => uid)).add(root);
  const neighbours = new Map([...visible].map((uid): [string, string[]] => [uid, []]));
  for (const { from, to } of edges) {
    if (!visible.has(from) || !visible.has(to)) continue;
    neighbours.get(from)?.push(to);
    neighbours.get(to)?.push(from);
  }
  const reached = new Set([root]);
  for (const uid of reached) for (const neighbour of neighbours.get(uid) ?? []) reached.add(neighbour);
  return {
    nodes: nodes.filter(({ uid }) => reached.has(uid)),
    edges: edges.filter(({ from, to }) => reached.has(from) && reached.has(to)),
  };
}
