import {
  type Clock,
  decodeRecord,
  describeObject,
  type EntryOf,
  type EntryType,
  isRecordOf,
  Problem,
  type Snapshot,
  type StoreReader,
} from '@sexton/core';
import { z } from 'zod';
import { objectRef, toRef } from './generated.ts';
import { positionAt } from './points.ts';
import { readCommittedWithSight } from './sight.ts';
import { unseen, unseenBy } from './unseen.ts';
import { findObject, livesOf } from './why/find-object.ts';
import type { WhyQuery } from './why/report.ts';

/** Each costs a few queries. */
const MAX_NODES = 2000;

const text = z.string();

export const treeNode = objectRef.extend({
  uid: text,
  /** `alive`, `terminating`, `gone`, or `unseen` for one that the log knows only by name. */
  state: text,
  finalizers: z.array(text),
});
export type TreeNode = z.infer<typeof treeNode>;

export const tree = z.object({
  position: z.int(),
  at: text,
  root: text,
  nodes: z.array(treeNode),
  /** From an owner or a trigger, to its dependent or downstream. */
  edges: z.array(
    z.object({ from: text, to: text, link: z.enum(['owner', 'trigger']), rule: text.nullable() }),
  ),
  truncated: z.boolean(),
  unseen,
});
export type Tree = z.infer<typeof tree>;
type Edge = Tree['edges'][number];

export interface TreeQuery extends WhyQuery {
  /** A position, a time, or a duration before now. */
  readonly at?: string | undefined;
}

/** An object with all that stood above it and below it, as of one record. */
export function readTree(store: StoreReader, clock: Clock, query: TreeQuery): Promise<Tree> {
  return readCommittedWithSight(store, clock, async (snapshot, sight) => {
    const position = await positionAt(snapshot, query.at, sight.now);
    const past = new Past(snapshot, position);
    const latest = await findObject(snapshot, sight, query);
    let root: TreeNode | undefined;
    for (const { uid } of query.object.includes('/')
      ? await livesOf(snapshot, latest, query.among)
      : [latest])
      root ??= await past.node(uid);
    if (!root)
      throw new Problem(
        'not-found',
        `At record ${position} the log had not seen ${describeObject(latest)}. It first did at ${latest.firstSeenAt}.`,
      );

    const nodes = new Map([[root.uid, root]]);
    const edges = new Map<string, Edge>();
    let truncated = false;
    for (const direction of ['above', 'below'] as const) {
      const frontier = new Set([root.uid]);
      for (const uid of frontier) {
        for await (const { edge, node } of past[direction](uid)) {
          truncated = nodes.size >= MAX_NODES;
          if (truncated) break;
          nodes.set(node.uid, node);
          edges.set(`${edge.from}/${edge.to}/${edge.link}`, edge);
          frontier.add(node.uid);
        }
        if (truncated) break;
      }
    }
    const [record] = await snapshot.records({ positions: [position], limit: 1 });
    return {
      position,
      at: record?.at ?? sight.now,
      root: root.uid,
      nodes: [...nodes.values()],
      edges: [...edges.values()],
      truncated,
      unseen: [
        ...(query.at === undefined && latest.gonePosition
          ? [
              {
                code: 'gone',
                message: `To see what stood around it before it went, add --at ${(latest.leavingPosition ?? latest.gonePosition) - 1}.`,
              },
            ]
          : []),
        ...unseenBy(sight),
      ],
    };
  });
}

interface Relative {
  readonly edge: Edge;
  readonly node: TreeNode;
}

/** The projections say who has ever been related to whom. The records say whether that held at the position. */
class Past {
  readonly #snapshot: Snapshot;
  readonly #position: number;

  constructor(snapshot: Snapshot, position: number) {
    this.#snapshot = snapshot;
    this.#position = position;
  }

  /** Undefined if the log had yet to see it. */
  async node(uid: string): Promise<TreeNode | undefined> {
    const [seen, end] = [await this.#last(uid, 'observed'), await this.#last(uid, 'gone')];
    if (!seen) return undefined;
    const isGone = end !== undefined && end.position > seen.position;
    const state = isGone ? 'gone' : seen.entry.terminating ? 'terminating' : 'alive';
    return { ...toRef(seen.entry), uid, state, finalizers: isGone ? [] : seen.entry.finalizers };
  }

  async *above(uid: string): AsyncGenerator<Relative> {
    for (const { edge, named } of await this.#linksOf(uid)) {
      yield {
        edge,
        node: (await this.node(edge.from)) ?? {
          ...toRef(named),
          uid: edge.from,
          state: 'unseen',
          finalizers: [],
        },
      };
    }
  }

  /** What had gone by then is left out. */
  async *below(uid: string): AsyncGenerator<Relative> {
    const snapshot = this.#snapshot;
    const candidates = [
      ...(await snapshot.select('ownership', { where: { ownerUid: uid } })),
      ...(await snapshot.select('downstreams', { where: { triggerUid: uid } })),
      ...(await snapshot.select('generated', { where: { triggerUid: uid } })),
    ];
    const where = { uid: { in: [...new Set(candidates.map((row) => row.uid))] } };
    for (const { uid: other, gonePosition } of await snapshot.select('objects', { where, orderBy: 'name' })) {
      const node = (gonePosition ?? Number.POSITIVE_INFINITY) > this.#position && (await this.node(other));
      if (!node) continue;
      for (const { edge } of await this.#linksOf(other)) if (edge.from === uid) yield { edge, node };
    }
  }

  async #linksOf(to: string): Promise<{ edge: Edge; named: Parameters<typeof toRef>[0] }[]> {
    const seen = (await this.#last(to, 'observed'))?.entry;
    if (!seen) return [];
    const where = { uid: to };
    const decision = (await this.#last(to, 'decision'))?.entry;
    const [made] = await this.#snapshot.select('generated', { where });
    const [linked] = decision?.link
      ? await this.#snapshot.select('downstreams', { where: { ...where, rule: decision.rule } })
      : [];
    const [named, rule] = made ? [made.trigger, made.rule] : [decision?.link?.trigger, decision?.rule];
    const from = named?.uid ?? linked?.triggerUid;
    return [
      ...seen.owners.map((owner) => ({
        edge: { from: owner.uid, to, link: 'owner', rule: null } as const,
        named: { ...owner, namespace: '' },
      })),
      ...(named && from ? [{ edge: { from, to, link: 'trigger', rule: rule ?? null } as const, named }] : []),
    ];
  }

  async #last<Type extends EntryType>(
    subject: string,
    type: Type,
  ): Promise<{ position: number; entry: EntryOf<Type> } | undefined> {
    const [stored] = await this.#snapshot.records({
      subject,
      type,
      upTo: this.#position,
      descending: true,
      limit: 1,
    });
    const record = stored && decodeRecord(stored);
    return record && isRecordOf(record, type) ? record : undefined;
  }
}
