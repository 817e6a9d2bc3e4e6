import { Graph, layout } from '@dagrejs/dagre';
import type { Family } from '@sexton/queries';
import { groupBy } from '../widgets/group-by.ts';

type Node = Family['nodes'][number];
type Edge = Family['edges'][number];

/** One object, or a crowd of one kind that hangs on one box. */
export interface Box {
  readonly id: string;
  readonly members: readonly [Node, ...Node[]];
  readonly x: number;
  readonly y: number;
  readonly width: number;
  readonly height: number;
}

export interface Line {
  readonly id: string;
  readonly from: Box;
  readonly to: Box;
  /** All that it stands for. */
  readonly edges: readonly [Edge, ...Edge[]];
}

export interface Picture {
  readonly boxes: readonly Box[];
  readonly lines: readonly Line[];
  readonly width: number;
  readonly height: number;
}

const SIZE = { width: 236, height: 54, crowdHeight: 132 };
/** Siblings become a crowd above the first of these that leaves few enough boxes to take in. */
const CROWD_ABOVE = [8, 3, 1];
const MAX_BOXES = 40;

/** Places every relative once and for all, so that nothing moves as time does. */
export function layOut(family: Family): Picture {
  let groups = new Map<string, [Node, ...Node[]]>();
  for (const most of CROWD_ABOVE) {
    groups = group(family, most);
    if (groups.size <= MAX_BOXES) break;
  }
  const boxOf = new Map([...groups].flatMap(([id, members]) => members.map(({ uid }) => [uid, id] as const)));
  const bundles = groupBy(
    family.edges.filter(({ from, to }) => boxOf.get(from) !== boxOf.get(to)),
    ({ from, to, link }) => JSON.stringify([boxOf.get(from), boxOf.get(to), link]),
  );
  const endsOf = ([{ from, to }]: Line['edges']): [string, string] => [
    boxOf.get(from) ?? '',
    boxOf.get(to) ?? '',
  ];

  const graph = new Graph().setGraph({ rankdir: 'LR', nodesep: 12, ranksep: 64, marginx: 12, marginy: 12 });
  graph.setDefaultEdgeLabel(() => ({}));
  for (const [id, { length }] of groups)
    graph.setNode(id, { width: SIZE.width, height: length > 1 ? SIZE.crowdHeight : SIZE.height });
  for (const edges of bundles.values()) graph.setEdge(...endsOf(edges));
  layout(graph);

  const boxes = new Map(
    [...groups].map(([id, members]): [string, Box] => {
      const { x, y, width, height } = graph.node(id);
      return [id, { id, members, x: x - width / 2, y: y - height / 2, width, height }];
    }),
  );
  const lines = [...bundles].flatMap(([id, edges]) => {
    const [from, to] = endsOf(edges).map((end) => boxes.get(end));
    return from && to ? { id, from, to, edges } : [];
  });
  const { width = 0, height = 0 } = graph.graph();
  return { boxes: [...boxes.values()], lines, width, height };
}

/** From the top down. The object that was asked about, and all above it, always stand alone. */
function group({ root, nodes, edges }: Family, most: number): Map<string, [Node, ...Node[]]> {
  const [parents, children] = [groupBy(edges, ({ to }) => to), groupBy(edges, ({ from }) => from)];
  const byUid = new Map(nodes.map((node) => [node.uid, node]));
  const alone = new Set([root]);
  for (const uid of alone) for (const { from } of parents.get(uid) ?? []) alone.add(from);

  const groups = new Map<string, [Node, ...Node[]]>();
  const placed = new Set<string>();
  const place = (some: readonly Node[]): void => {
    for (const kin of groupBy(some, ({ uid, kind }) => (alone.has(uid) ? uid : kind)).values()) {
      if (kin.length > most) groups.set(kin[0].uid, kin);
      else for (const node of kin) groups.set(node.uid, [node]);
      for (const { uid } of kin) placed.add(uid);
    }
  };
  place(nodes.filter(({ uid }) => alone.has(uid)));
  for (const members of groups.values()) {
    const below = new Set(members.flatMap(({ uid }) => children.get(uid) ?? []).map(({ to }) => to));
    place([...below].flatMap((uid) => (placed.has(uid) ? [] : (byUid.get(uid) ?? []))));
  }
  place(nodes.filter(({ uid }) => !placed.has(uid)));
  return groups;
}
