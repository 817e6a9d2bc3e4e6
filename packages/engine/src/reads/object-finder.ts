import {
  API_SERVICE,
  addressOf,
  CRD,
  crdNameOf,
  dig,
  digText,
  type Failure,
  groupBy,
  isCustomKind,
  type JsonObject,
  type Kind,
  type KindInfo,
  type ObjectName,
  splitKind,
} from '@sexton/model';
import pLimit from 'p-limit';
import { retryRead } from '../runtime/retry.ts';
import { listWhole } from './list-facts.ts';
import type { ReadPorts } from './live-read.ts';

/** From this many names of one kind in one namespace, a list is quicker than a read of each. */
const LIST_FROM = 10;
const CONCURRENT_REQUESTS = 16;

export type Absent = { readonly type: 'absent'; readonly evidence: 'not-found' | 'list' | 'crd-removed' };
export type Found = { readonly type: 'found'; readonly object: JsonObject } | Absent | Failure;

/** The cluster is reached with the caller's own credentials. */
export type ClusterPorts = Omit<ReadPorts, 'store'>;

/** Reads objects from the cluster by name, for a command. They are not redacted. */
export class ObjectFinder {
  readonly #ports: ClusterPorts;
  readonly #kinds: Map<Kind, KindInfo>;
  readonly #slots = pLimit(CONCURRENT_REQUESTS);

  /** Of several entries for one kind, the last counts. */
  constructor(ports: ClusterPorts, kinds: readonly KindInfo[]) {
    this.#ports = ports;
    this.#kinds = new Map(kinds.map((info) => [info.kind, info]));
  }

  infoOf(kind: Kind): KindInfo | undefined {
    return this.#kinds.get(kind);
  }

  /** By address. */
  async findAll(names: readonly ObjectName[], signal: AbortSignal): Promise<Map<string, Found>> {
    const groups = groupBy(names, (name) => addressOf({ ...name, name: '' }));
    const found = await Promise.all(
      [...groups.values()].map(async (group) => {
        // Someone who may read an object need not be allowed to list its kind.
        const listed = group.length >= LIST_FROM ? await this.#list(group, signal) : null;
        return Promise.all(
          group.map(
            async (name) =>
              [addressOf(name), listed?.get(name.name) ?? (await this.find(name, signal))] as const,
          ),
        );
      }),
    );
    return new Map(found.flat());
  }

  async find(name: ObjectName, signal: AbortSignal): Promise<Found> {
    const info = this.infoOf(name.kind);
    if (!info)
      return { type: 'failed', reason: 'not-served', message: `The API server does not serve ${name.kind}.` };
    const { cluster, clock } = this.#ports;
    const get = () => this.paced(signal, () => cluster.get(info, name, signal));
    const reply = await retryRead(clock, get, signal);
    if (reply.type === 'found') return reply;
    if (reply.type === 'absent') return { type: 'absent', evidence: 'not-found' };
    this.#ports.rateLimiter.slowDownAfter(reply);
    // An unknown path proves nothing, unless the kind came from a CRD and that CRD is gone.
    if (reply.reason !== 'not-served' || !isCustomKind(info.kind)) return reply;
    const crd = await this.find({ kind: CRD, namespace: '', name: crdNameOf(info) }, signal);
    return crd.type === 'absent' && (await this.#isUnaggregated(info, signal))
      ? { type: 'absent', evidence: 'crd-removed' }
      : reply;
  }

  /** Sends a request in its turn. */
  paced<T>(signal: AbortSignal, send: () => Promise<T>): Promise<T> {
    return this.#slots(() => this.#ports.rateLimiter.turn(signal).then(send));
  }

  /** An aggregated API has no CRD to begin with. */
  async #isUnaggregated({ kind, version }: KindInfo, signal: AbortSignal): Promise<boolean> {
    const name = `${version}.${splitKind(kind).group}`;
    const service = await this.find({ kind: API_SERVICE, namespace: '', name }, signal);
    return service.type === 'found' ? !dig(service.object, 'spec', 'service') : service.type === 'absent';
  }

  async #list(
    group: readonly [ObjectName, ...ObjectName[]],
    signal: AbortSignal,
  ): Promise<Map<string, Found> | null> {
    const [{ kind, namespace }] = group;
    const info = this.infoOf(kind);
    if (!info) return null;
    const found = new Map(
      group.map(({ name }): [string, Found] => [name, { type: 'absent', evidence: 'list' }]),
    );
    const take = (object: JsonObject): undefined => {
      const name = digText(object, 'metadata', 'name') ?? '';
      if (found.has(name)) found.set(name, { type: 'found', object });
    };
    const failure = await this.paced(signal, () =>
      listWhole(this.#ports.cluster, info, { namespace }, take, signal),
    );
    return failure ? null : found;
  }
}
