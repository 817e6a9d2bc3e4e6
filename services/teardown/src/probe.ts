import { type Absent, type ClusterPorts, type Found, listFacts, ObjectFinder } from '@sexton/engine';
import {
  addressOf,
  type Failure,
  type Json,
  type JsonObject,
  type Kind,
  type KindInfo,
  type ObjectFacts,
  type ObjectName,
  type Observation,
  parseJson,
  type RedactedField,
  toObservation,
} from '@sexton/model';
import type { Sealer } from '@sexton/sealing';

export type ProbeResult = { readonly type: 'present'; readonly observation: Observation } | Absent | Failure;

/** Is shown each object that is found, before it is redacted. */
type Inspect = (kind: Kind, object: JsonObject) => void;

const NO_IDENTITY: Failure = { type: 'failed', reason: 'malformed', message: 'The reply has no uid.' };

/** The body of an object that was found, as it is recorded. */
export function contentOf(probed: ProbeResult | undefined): Json | undefined {
  return probed?.type === 'present' ? parseJson(probed.observation.body) : undefined;
}

/** Reads objects from the cluster by name, and makes them fit to record. */
export class Probe {
  readonly #ports: ClusterPorts;
  readonly #finder: ObjectFinder;
  readonly #redactedFields: readonly RedactedField[];
  readonly #sealer: Sealer | undefined;

  constructor(
    ports: ClusterPorts,
    kinds: readonly KindInfo[],
    redactedFields: readonly RedactedField[],
    sealer?: Sealer,
  ) {
    this.#ports = ports;
    this.#finder = new ObjectFinder(ports, kinds);
    this.#redactedFields = redactedFields;
    this.#sealer = sealer;
  }

  infoOf(kind: Kind): KindInfo | undefined {
    return this.#finder.infoOf(kind);
  }

  /** By address. */
  async findAll(
    names: readonly ObjectName[],
    signal: AbortSignal,
    inspect?: Inspect,
  ): Promise<Map<string, ProbeResult>> {
    const kinds = new Map(names.map((name) => [addressOf(name), name.kind]));
    const results = new Map<string, ProbeResult>();
    for (const [address, found] of await this.#finder.findAll(names, signal))
      results.set(address, await this.#probed(kinds.get(address) ?? '', found, inspect));
    return results;
  }

  async find(name: ObjectName, signal: AbortSignal): Promise<ProbeResult> {
    return this.#probed(name.kind, await this.#finder.find(name, signal));
  }

  /** It is only to explain a wait, so a list that fails finds none. */
  async withFinalizers(kind: Kind, signal: AbortSignal): Promise<ObjectFacts[]> {
    const info = this.infoOf(kind);
    const reply =
      info &&
      (await this.#finder.paced(signal, () =>
        listFacts(this.#ports.cluster, info, '', ({ finalizers }) => finalizers.length > 0, signal),
      ));
    return reply?.type === 'facts' ? reply.facts : [];
  }

  async #probed(kind: Kind, found: Found, inspect?: Inspect): Promise<ProbeResult> {
    if (found.type !== 'found') return found;
    inspect?.(kind, found.object);
    const info = this.infoOf(kind);
    const observation = info && toObservation(info, found.object, this.#redactedFields);
    if (!observation) return NO_IDENTITY;
    return { type: 'present', observation: (await this.#sealer?.(observation)) ?? observation };
  }
}
