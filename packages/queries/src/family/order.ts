import { compareVersions, groupBy, NAMESPACE } from '@sexton/model';
import { isBefore, type Moment } from '../why/departure.ts';
import type { Life, TimedFrame } from './life.ts';
import type { Family, Frame } from './report.ts';

/** Two frames, of which the first has to be told first. */
type Precedence = readonly [earlier: TimedFrame | undefined, later: TimedFrame | undefined];

/**
 * The frames in the order in which things happened, which is the order that `why` goes by. A frame keeps its place
 * in the log, unless it has to come before one that was recorded earlier. `restores` has the positions at which the
 * cluster was restored, as versions cannot be compared across those.
 */
export function inCausalOrder(
  lives: ReadonlyMap<string, Life>,
  relations: Pick<Family, 'nodes' | 'edges'>,
  restores: readonly number[],
): Frame[] {
  const logged = [...lives.values()].flatMap(({ frames }) => frames).sort(byPosition);
  const epochOf = ({ frame }: TimedFrame): number => restores.filter((each) => each < frame.position).length;
  const precedences = [
    ...byRelation(lives, relations),
    ...byVersion(logged, relations, epochOf),
    ...[...lives.values()].flatMap(({ frames }) => inTurn(frames.filter(({ frame }) => frame.state))),
  ];
  const earlierOf = new Map<TimedFrame, TimedFrame[]>();
  for (const [earlier, later] of precedences)
    if (earlier && later && epochOf(earlier) === epochOf(later) && !earlierOf.get(later)?.push(earlier))
      earlierOf.set(later, [earlier]);
  for (const earlier of earlierOf.values()) earlier.sort(byPosition);
  return withEarlierFirst(logged, earlierOf).map(({ frame }) => frame);
}

function byPosition(a: TimedFrame, b: TimedFrame): number {
  return a.frame.position - b.frame.position;
}

function inTurn(frames: readonly TimedFrame[]): Precedence[] {
  return frames.map((frame, index) => [frames[index - 1], frame]);
}

function byVersion(
  logged: readonly TimedFrame[],
  { edges }: Pick<Family, 'edges'>,
  epochOf: (frame: TimedFrame) => number,
): Precedence[] {
  // A list gives an owner at its latest version, which can be newer than the dependents that it made.
  const parents = new Set(edges.map(({ from }) => from));
  const versioned = logged.filter(
    ({ frame, moment, isFirst }) =>
      /^\d+$/.test(moment?.version ?? '') && !(isFirst && frame.state === 'alive' && parents.has(frame.uid)),
  );
  const compare = (a: TimedFrame, b: TimedFrame): number =>
    ({ older: -1, newer: 1, same: 0, unordered: 0 })[
      compareVersions(a.moment?.version ?? '', b.moment?.version ?? '')
    ];
  return [...groupBy(versioned, epochOf).values()].flatMap((frames) => inTurn(frames.sort(compare)));
}

/** What was only found missing has no version. It is put where Kubernetes would have deleted it. */
function* byRelation(
  lives: ReadonlyMap<string, Life>,
  { nodes, edges }: Pick<Family, 'nodes' | 'edges'>,
): Generator<Precedence> {
  for (const { from, to, link, since, until } of edges) {
    const [parent, child] = [lives.get(from), lives.get(to)];
    if (!parent || !child) continue;
    const [first] = child.frames;
    if (link !== 'trigger' && since === first?.frame.position && parent.frames[0]?.frame.state === 'alive')
      yield [parent.frames[0], first];
    if (link === 'owner' && until === null) yield* inCascade(parent, child, parent.isForeground);
    if (link === 'crd') yield* inCascade(parent, child, true);
  }
  // What has an owner has no edge from its Namespace.
  const contents = groupBy(nodes, ({ namespace }) => namespace);
  for (const { uid, name } of nodes.filter(({ kind }) => kind === NAMESPACE))
    for (const content of contents.get(name) ?? []) {
      const [parent, child] = [lives.get(uid), lives.get(content.uid)];
      if (parent && child) yield* inCascade(parent, child, true);
    }
}

/** A parent that waits begins to go before its child does, and is gone after it. Any other is gone first. */
function inCascade(parent: Life, child: Life, waits: boolean): Precedence[] {
  const usual: Precedence[] = waits
    ? [
        [parent.start === parent.end ? undefined : parent.start, child.start],
        [child.end, parent.end],
      ]
    : [[parent.end, child.start]];
  return usual.filter(([earlier, later]) => isOpen(earlier?.moment, later?.moment));
}

/** Whether the versions leave the order of two moments open, and their times allow this one. */
function isOpen(earlier: Moment | null | undefined, later: Moment | null | undefined): boolean {
  return Boolean(earlier && later && !(earlier.version && later.version) && !isBefore(later, earlier));
}

/** A depth-first topological sort. It has its own stack, as a chain of versions can be as long as the log. */
function withEarlierFirst<Item>(
  items: readonly Item[],
  earlierOf: ReadonlyMap<Item, readonly Item[]>,
): Item[] {
  const [sorted, met] = [[] as Item[], new Set<Item>()];
  const stack = items.map((item) => ({ item, isReady: false })).reverse();
  for (let top = stack.pop(); top; top = stack.pop()) {
    const { item, isReady } = top;
    if (isReady) sorted.push(item);
    if (met.has(item)) continue;
    met.add(item);
    stack.push({ item, isReady: true });
    for (const earlier of earlierOf.get(item)?.toReversed() ?? [])
      stack.push({ item: earlier, isReady: false });
  }
  return sorted;
}
