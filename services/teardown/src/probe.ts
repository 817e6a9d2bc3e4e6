import { type Clock, type Cluster, listFacts, listWhole, type RateLimiter, retryRead } from '@sexton/engine';
import {
  API_SERVICE,
  addressOf,
  addTo,
  CRD,
  crdNameOf,
  dig,
  digText,
  type Failure,
  isCustomKind,
  type Json,
  type JsonObject,
  type Kind,
  type KindInfo,
  type ObjectFacts,
  type ObjectName,
  type Observation,
  parseJson,
  type RedactedField,
  splitKind,
  toObservation,
} from '@sexton/model';
import pLimit from 'p-limit';

/** From this many names of one kind in one namespace, a list is quicker than a read of each. */
const LIST_FROM = 10;
const CONCURRENT_REQUESTS = 16;

export type ProbeResult =
  | { readonly type: 'present'; readonly observation: Observation }
  | { readonly type: 'absent'; readonly evidence: 'not-found' | 'list' | 'crd-removed' }
  | Failure;

/** The cluster is reached with the caller's own credentials. */
export interface ClusterPorts {
  readonly cluster: Cluster;
  readonly rateLimiter: RateLimiter;
  readonly clock: Clock;
}

/** Is shown each object that is found, before it is redacted. */
type Inspect = (kind: Kind, object: JsonObject) => void;

const NO_IDENTITY: Failure = { type: 'failed', reason: 'malformed', message: 'The reply has no uid.' };

/** The body of an object that was found, as it is recorded. */
export function contentOf(probed: ProbeResult | undefined): Json | undefined {
  return probed?.type === 'present' ? parseJson(probed.observation.body) : undefined;
}

/** Reads objects from the cluster by name. */
export class Probe {
  readonly #ports: ClusterPorts;
  readonly #kinds: Map<Kind, KindInfo>;
  readonly #redactedFields: readonly RedactedField[];
  readonly #slots = pLimit(CONCURRENT_REQUESTS);

  constructor(ports: ClusterPorts, kinds: readonly KindInfo[], redactedFields: readonly RedactedField[]) {
    this.#ports = ports;
    this.#kinds = new Map(kinds.map((info) => [info.kind, info]));
    this.#redactedFields = redactedFields;
  }

  infoOf(kind: Kind): KindInfo | undefined {
    return this.#kinds.get(kind);
  }

  /** By address. */
  async findAll(
    names: readonly ObjectName[],
    signal: AbortSignal,
    inspect?: Inspect,
  ): Promise<Map<string, ProbeResult>> {
    const groups = new Map<string, ObjectName[]>();
    for (const name of names) addTo(groups, addressOf({ ...name, name: '' }), name);
    const found = await Promise.all(
      [...groups.values()].map(async (group) => {
        // Someone who may read an object need not be allowed to list its kind.
        const listed = group.length >= LIST_FROM ? await this.#list(group, signal, inspect) : null;
        return Promise.all(
          group.map(
            async (name) =>
              [addressOf(name), listed?.get(name.name) ?? (await this.find(name, signal, inspect))] as const,
          ),
        );
      }),
    );
    return new Map(found.flat());
  }

  async find(name: ObjectName, signal: AbortSignal, inspect?: Inspect): Promise<ProbeResult> {
    const info = this.infoOf(name.kind);
    if (!info)
      return { type: 'failed', reason: 'not-served', message: `The API server does not serve ${name.kind}.` };
    const { cluster, clock } = this.#ports;
    const get = () => this.#paced(signal, () => cluster.get(info, name, signal));
    const reply = await retryRead(clock, get, signal);
    if (reply.type === 'found') return this.#probed(info, reply.object, inspect);
    if (reply.type === 'absent') return { type: 'absent', evidence: 'not-found' };
    this.#ports.rateLimiter.slowDownAfter(reply);
    // An unknown path proves nothing, unless the kind came from a CRD and that CRD is gone.
    if (reply.reason !== 'not-served' || !isCustomKind(info.kind)) return reply;
    const crd = await this.find({ kind: CRD, namespace: '', name: crdNameOf(info) }, signal);
    return crd.type === 'absent' && (await this.#isUnaggregated(info, signal))
      ? { type: 'absent', evidence: 'crd-removed' }
      : reply;
  }

  /** It is only to explain a wait, so a list that fails finds none. */
  async withFinalizers(kind: Kind, signal: AbortSignal): Promise<ObjectFacts[]> {
    const info = this.infoOf(kind);
    const reply =
      info &&
      (await this.#paced(signal, () =>
        listFacts(this.#ports.cluster, info, '', ({ finalizers }) => finalizers.length > 0, signal),
      ));
    return reply?.type === 'facts' ? reply.facts : [];
  }

  /** An aggregated API has no CRD to begin with. */
  async #isUnaggregated({ kind, version }: KindInfo, signal: AbortSignal): Promise<boolean> {
    const name = `${version}.${splitKind(kind).group}`;
    const service = await this.find({ kind: API_SERVICE, namespace: '', name }, signal);
    if (service.type !== 'present') return service.type === 'absent';
    return !dig(contentOf(service), 'spec', 'service');
  }

  async #list(
    group: readonly ObjectName[],
    signal: AbortSignal,
    inspect?: Inspect,
  ): Promise<Map<string, ProbeResult> | null> {
    const [{ kind = '', namespace = '' } = {}] = group;
    const info = this.infoOf(kind);
    if (!info) return null;
    const found = new Map(
      group.map(({ name }): [string, ProbeResult] => [name, { type: 'absent', evidence: 'list' }]),
    );
    const take = (object: JsonObject): undefined => {
      const name = digText(object, 'metadata', 'name') ?? '';
      if (found.has(name)) found.set(name, this.#probed(info, object, inspect));
    };
    const list = () => listWhole(this.#ports.cluster, info, { namespace }, take, signal);
    const failure = await this.#paced(signal, list);
    return failure ? null : found;
  }

  #paced<T>(signal: AbortSignal, send: () => Promise<T>): Promise<T> {
    return this.#slots(() => this.#ports.rateLimiter.turn(signal).then(send));
  }

  #probed(info: KindInfo, object: JsonObject, inspect?: Inspect): ProbeResult {
    inspect?.(info.kind, object);
    const observation = toObservation(info, object, this.#redactedFields);
    return observation ? { type: 'present', observation } : NO_IDENTITY;
  }
}
