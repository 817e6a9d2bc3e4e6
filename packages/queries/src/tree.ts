import { type Clock, recordAt, type Snapshot, type StoreReader } from '@sexton/engine';
import {
  type DecisionOf,
  decodeRecord,
  describeObject,
  type EntryType,
  isRecordOf,
  Problem,
  type RecordOf,
} from '@sexton/model';
import { z } from 'zod';
import { caveatsOf, notesFrom, unseen } from './caveats.ts';
import { childrenOf } from './family/relatives.ts';
import { readCommittedWithStatus } from './log-status.ts';
import { objectRef, toRef } from './object-ref.ts';
import { oneObject, textParameter } from './parameters.ts';
import { positionAt } from './positions.ts';
import { readReferrers, referrers } from './referrers.ts';
import { inBatches } from './why/batched.ts';
import { positionBeforeCascade } from './why/before-cascade.ts';
import { findObject, livesOf } from './why/find-object.ts';
import type { WhyQuery } from './why/report.ts';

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
  /** Those of the root, as they are now. There are none in a tree of the past. */
  ...referrers.shape,
  truncated: z.boolean(),
  unseen,
});
export type Tree = z.infer<typeof tree>;
type Edge = Tree['edges'][number];

export const treeQuery = z.object({
  ...oneObject,
  at: textParameter.describe('A position, a time, or a duration before now'),
});
export type TreeQuery = WhyQuery & z.infer<typeof treeQuery>;

/** An object with all that stood above it and below it, as of one record. */
export function readTree(store: StoreReader, clock: Clock, query: TreeQuery): Promise<Tree> {
  return readCommittedWithStatus(store, clock, async (snapshot, logStatus) => {
    const position = await positionAt(snapshot, query.at, logStatus.now);
    const past = new Past(snapshot, position);
    const latest = await findObject(snapshot, logStatus, query);
    let root: TreeNode | undefined;
    const lives = query.object.includes('/') ? await livesOf(snapshot, latest, query.among) : [latest];
    for (const { uid } of lives) root ??= await past.node(uid);
    if (!root)
      throw new Problem(
        'not-found',
        `At record ${position} the log had not seen ${describeObject(latest)}. It first did at ${latest.firstSeenAt}.`,
      );

    const nodes = new Map([[root.uid, root]]);
    const edges = new Map<string, Edge>();
    let truncated = false;
    for (const direction of ['above', 'below'] as const) {
      const reached = new Set([root.uid]);
      for (let level = [root.uid]; level.length > 0 && !truncated; ) {
        const known = reached.size;
        for await (const { edge, node } of past[direction](level)) {
          truncated = nodes.size >= MAX_NODES;
          if (truncated) break;
          nodes.set(node.uid, node);
          edges.set(`${edge.from}/${edge.to}/${edge.link}`, edge);
          reached.add(node.uid);
        }
        level = [...reached].slice(known);
      }
    }
    const [record] = await snapshot.records({ positions: [position], limit: 1 });
    const lastAlive =
      query.at === undefined && latest.goneAt ? await positionBeforeCascade(snapshot, latest) : null;
    const gone = lastAlive !== null && `To see what stood around it before it went, add --at ${lastAlive}.`;
    return {
      position,
      at: record?.at ?? logStatus.now,
      root: root.uid,
      nodes: [...nodes.values()],
      edges: [...edges.values()],
      ...(await snapshot.evaluate((view) => readReferrers(view, query.at === undefined ? latest.uid : ''))),
      truncated,
      unseen: [...notesFrom({ gone }), ...caveatsOf(logStatus)],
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
    const [seen, end] = [await this.#version(uid), await this.#last(uid, 'gone')];
    if (!seen) return undefined;
    const isGone = end !== undefined && end.position > seen.position;
    const state = isGone ? 'gone' : seen.entry.terminating ? 'terminating' : 'alive';
    return { ...toRef(seen.entry), uid, state, finalizers: isGone ? [] : seen.entry.finalizers };
  }

  async *above(uids: readonly string[]): AsyncGenerator<Relative> {
    for (const uid of uids) {
      for (const { edge, named } of await this.#linksOf(uid)) {
        const node = await this.node(edge.from);
        yield { edge, node: node ?? { ...toRef(named), uid: edge.from, state: 'unseen', finalizers: [] } };
      }
    }
  }

  /** What had gone by then is left out. */
  async *below(uids: readonly string[]): AsyncGenerator<Relative> {
    const [snapshot, parents] = [this.#snapshot, new Set(uids)];
    const where = { uid: { in: await childrenOf(snapshot, uids) } };
    const candidates = (await snapshot.select('objects', { where, orderBy: 'name' })).filter(
      ({ gonePosition }) => (gonePosition ?? Number.POSITIVE_INFINITY) > this.#position,
    );
    for await (const { node, links } of inBatches(snapshot, candidates, async (shared, { uid }) => {
      const past = new Past(shared, this.#position);
      return { node: await past.node(uid), links: await past.#linksOf(uid) };
    }))
      for (const { edge } of links) if (node && parents.has(edge.from)) yield { edge, node };
  }

  async #linksOf(to: string): Promise<{ edge: Edge; named: Parameters<typeof toRef>[0] }[]> {
    const seen = (await this.#version(to))?.entry;
    if (!seen) return [];
    const where = { uid: to };
    const decision = await this.#lastVerdict(to);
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

  /** Most objects have not changed since, and then their row says which record it is. */
  async #version(uid: string): Promise<RecordOf<'observed'> | undefined> {
    const [object] = await this.#snapshot.select('objects', { where: { uid } });
    return object && object.position <= this.#position
      ? recordAt(this.#snapshot, object.position, 'observed')
      : this.#last(uid, 'observed');
  }

  /** If the object is a trigger too, the decisions of generation lie between those of cleanup. */
  async #lastVerdict(uid: string): Promise<DecisionOf<'cleanup'> | undefined> {
    const isLinked = (await this.#snapshot.select('downstreams', { where: { uid }, limit: 1 })).length > 0;
    for (let upTo = this.#position; isLinked; ) {
      const last = await this.#last(uid, 'decision', upTo);
      if (!last) break;
      if (last.entry.controller === 'cleanup') return last.entry;
      upTo = last.position - 1;
    }
    return undefined;
  }

  async #last<Type extends EntryType>(
    subject: string,
    type: Type,
    upTo = this.#position,
  ): Promise<RecordOf<Type> | undefined> {
    const [stored] = await this.#snapshot.records({ subject, type, upTo, descending: true, limit: 1 });
    const record = stored && decodeRecord(stored);
    return record && isRecordOf(record, type) ? record : undefined;
  }
}
