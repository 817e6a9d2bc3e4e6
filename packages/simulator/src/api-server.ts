import type { Cluster } from '@sexton/engine';
import {
  apiVersionOf,
  type Failure,
  type Instant,
  type JsonObject,
  type Kind,
  type KindInfo,
  kindOf,
  NAMESPACE,
  type Operation,
  sameJson,
  splitKind,
} from '@sexton/model';
import jsonPatch from 'fast-json-patch';

type Metadata = JsonObject & {
  name: string;
  namespace?: string;
  uid: string;
  resourceVersion: string;
  finalizers?: string[];
  deletionTimestamp?: string;
};

export type Stored = JsonObject & { apiVersion: string; kind: string; metadata: Metadata };

interface Preconditions {
  readonly uid: string;
  readonly resourceVersion: string;
}

interface Change {
  readonly type: 'changed' | 'deleted';
  readonly object: Stored;
  readonly resourceVersion: string;
}

interface OpenList {
  readonly revision: number;
  readonly incarnation: number;
  readonly rest: readonly Stored[];
}

interface EtcdSnapshot {
  readonly objects: ReadonlyMap<string, Stored>;
  readonly revision: number;
}

type PatchReply =
  { readonly type: 'done'; readonly object: Stored } | { readonly type: 'absent' | 'conflict' } | Failure;

function meets({ metadata }: Stored, preconditions?: Preconditions): boolean {
  return (
    !preconditions ||
    (preconditions.uid === metadata.uid && preconditions.resourceVersion === metadata.resourceVersion)
  );
}

/** Several times as fast as structuredClone, which the simulation would spend much of its time in. */
export function copyOf<T>(value: T): T {
  return JSON.parse(JSON.stringify(value));
}

function keyOf(kind: Kind, namespace: string | undefined, name: string): string {
  return `${kind}/${namespace ?? ''}/${name}`;
}

function kindIn({ apiVersion, kind }: Stored): Kind {
  return kindOf(apiVersion, kind);
}

/**
 * The true state of a simulated cluster, with what the API server promises about it and no faults.
 * The contract suite holds it to the behaviour of the real one. Stored objects are never changed.
 */
export class ApiServer {
  objects = new Map<string, Stored>();
  history: Change[] = [];
  revision = 0;
  /** A watch or a continued list from before this revision has expired. */
  compactedAt = 0;
  /** Goes up with each restart, which ends every watch. */
  incarnation = 0;
  readonly listeners = new Set<() => void>();
  readonly now: () => Instant;
  readonly kinds: readonly KindInfo[];
  readonly #lists = new Map<string, OpenList>();
  #serial = 0;

  constructor(now: () => Instant, kinds: readonly KindInfo[]) {
    this.now = now;
    this.kinds = kinds;
    this.create(NAMESPACE, { name: 'kube-system' });
  }

  get(kind: Kind, namespace: string | undefined, name: string): Stored | undefined {
    return this.objects.get(keyOf(kind, namespace, name));
  }

  all(kind: Kind): Stored[] {
    return [...this.objects.values()].filter((object) => kindIn(object) === kind);
  }

  /** Undefined if the name is taken. */
  create(kind: Kind, metadata: JsonObject, rest: JsonObject = {}): Stored | undefined {
    const { name, namespace } = metadata as Metadata;
    if (this.get(kind, namespace, name)) return undefined;
    this.#serial += 1;
    const creationTimestamp = this.now().replace(/\.\d+/, '');
    return this.#write('changed', {
      apiVersion: apiVersionOf({ kind, version: 'v1' }),
      kind: splitKind(kind).name,
      ...rest,
      metadata: { ...metadata, name, uid: `uid-${this.#serial}`, resourceVersion: '', creationTimestamp },
    });
  }

  update(object: Stored, metadata: JsonObject, rest: JsonObject = {}): Stored {
    const current = this.get(kindIn(object), object.metadata.namespace, object.metadata.name) ?? object;
    return this.replace({ ...current, ...rest, metadata: { ...current.metadata, ...metadata } });
  }

  replace(next: Stored): Stored {
    const { deletionTimestamp, finalizers } = next.metadata;
    return this.#write(deletionTimestamp && !finalizers?.length ? 'deleted' : 'changed', next);
  }

  patch(
    kind: Kind,
    namespace: string,
    name: string,
    given: readonly Operation[],
    preconditions?: Preconditions,
  ): PatchReply {
    const [object, operations] = [this.get(kind, namespace, name), given as jsonPatch.Operation[]];
    if (!object) return { type: 'absent' };
    if (!meets(object, preconditions) || jsonPatch.validate(operations, object)) return { type: 'conflict' };
    const next = jsonPatch.applyPatch(object, operations, false, false).newDocument;
    const count = ({ metadata }: Stored): number => metadata.finalizers?.length ?? 0;
    if (object.metadata.deletionTimestamp && count(next) > count(object))
      return { type: 'failed', reason: 'invalid', message: 'No new finalizers can be added.' };
    return { type: 'done', object: sameJson(next, object) ? object : this.replace(next) };
  }

  delete(
    kind: Kind,
    namespace: string,
    name: string,
    preconditions?: Preconditions,
  ): 'absent' | 'conflict' | 'terminating' | 'deleted' {
    const object = this.get(kind, namespace, name);
    if (!object) return 'absent';
    const { finalizers, deletionTimestamp } = object.metadata;
    if (!meets(object, preconditions)) return 'conflict';
    if (!finalizers?.length) this.#write('deleted', object);
    else if (!deletionTimestamp) this.update(object, { deletionTimestamp: this.now() });
    return finalizers?.length ? 'terminating' : 'deleted';
  }

  list(
    kind: Kind,
    { namespace, limit, continueToken }: Parameters<Cluster['list']>[1],
  ): Awaited<ReturnType<Cluster['list']>> {
    const fresh = (): OpenList => ({
      revision: this.revision,
      incarnation: this.incarnation,
      rest: this.all(kind).filter(({ metadata }) => namespace === '' || metadata.namespace === namespace),
    });
    const list = continueToken ? this.#lists.get(continueToken) : fresh();
    if (!list || list.revision < this.compactedAt || list.incarnation !== this.incarnation)
      return { type: 'expired' };
    const next = list.rest.length > limit ? `page-${this.#lists.size}` : undefined;
    if (next) this.#lists.set(next, { ...list, rest: list.rest.slice(limit) });
    return {
      type: 'page',
      objects: copyOf(list.rest.slice(0, limit)),
      resourceVersion: String(list.revision),
      continueToken: next,
    };
  }

  eventsAfter(kind: Kind, namespace: string, revision: number): Change[] {
    return this.history
      .slice(this.history.findLastIndex((event) => Number(event.resourceVersion) <= revision) + 1)
      .filter(
        ({ object }) =>
          kindIn(object) === kind && (namespace === '' || object.metadata.namespace === namespace),
      );
  }

  /** The watch cache begins again at the present, as the real one does. */
  restart(): void {
    this.incarnation += 1;
    this.compactedAt = this.revision;
    for (const listener of [...this.listeners]) listener();
  }

  snapshot(): EtcdSnapshot {
    return { objects: new Map(this.objects), revision: this.revision };
  }

  restore({ objects, revision }: EtcdSnapshot, bump = 0): void {
    [this.objects, this.history, this.revision] = [new Map(objects), [], revision + bump];
    this.restart();
  }

  #write(type: Change['type'], previous: Stored): Stored {
    this.revision += 1;
    const resourceVersion = String(this.revision);
    const object = { ...previous, metadata: { ...previous.metadata, resourceVersion } };
    const key = keyOf(kindIn(object), object.metadata.namespace, object.metadata.name);
    if (type === 'deleted') this.objects.delete(key);
    else this.objects.set(key, object);
    this.history.push({ type, object, resourceVersion });
    for (const listener of [...this.listeners]) listener();
    return object;
  }
}
