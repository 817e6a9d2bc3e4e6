import { sortedBy } from '@sexton/model';

export interface WalkOptions {
  /** The deepest level to visit. The roots are level 0. */
  readonly maxDepth?: number;
  /** Visit each level in order of uid, and not in the order found. */
  readonly inUidOrder?: boolean;
}

export interface Walked<Node> {
  /** In the order found, without the roots. */
  readonly reached: Node[];
  /** Whether `maxDepth` left some of them unvisited. */
  readonly isCutOff: boolean;
}

/** A breadth-first walk that visits each uid once. `seen` has the roots and all that was reached before this visit. */
export function walk<Node extends { readonly uid: string }>(
  roots: readonly Node[],
  next: (node: Node, seen: ReadonlySet<string>) => readonly Node[],
  { maxDepth = Number.POSITIVE_INFINITY, inUidOrder = false }: WalkOptions = {},
): Walked<Node> {
  const seen = new Set<string>();
  const unseen = (nodes: readonly Node[]): Node[] =>
    nodes.filter(({ uid }) => !seen.has(uid) && seen.add(uid));
  const levels: Node[][] = [];
  let level = unseen(roots);
  for (let depth = 0; level.length > 0 && depth <= maxDepth; depth += 1) {
    const ordered = inUidOrder ? sortedBy(level, ({ uid }) => uid) : level;
    level = ordered.flatMap((node) => unseen(next(node, seen)));
    levels.push(level);
  }
  return { reached: levels.flat(), isCutOff: level.length > 0 };
}
