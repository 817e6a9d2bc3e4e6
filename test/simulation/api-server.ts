import { type KindInfo, sameJson } from '@sexton/model';
import jsonPatch from 'fast-json-patch';

const verbs = ['create', 'delete', 'get', 'list', 'patch', 'watch'];
export const NAMESPACES: KindInfo = {
  kind: 'Namespace',
  version: 'v1',
  plural: 'namespaces',
  namespaced: false,
  shortNames: [],
  categories: [],
  verbs,
};
export const CONFIG_MAPS: KindInfo = {
  ...NAMESPACES,
  kind: 'ConfigMap',
  plural: 'configmaps',
  namespaced: true,
};
export const SERVICE_ACCOUNTS: KindInfo = {
  ...CONFIG_MAPS,
  kind: 'ServiceAccount',
  plural: 'serviceaccounts',
};

export const SECRETS: KindInfo = { ...CONFIG_MAPS, kind: 'Secret', plural: 'secrets' };
/** No rule has to do with it. It is only ever a dependent. */
export const LIMIT_RANGES: KindInfo = { ...CONFIG_MAPS, kind: 'LimitRange', plural: 'limitranges' };

const meets = ({ metadata }, preconditions) =>
  !preconditions ||
  (preconditions.uid === metadata.uid && preconditions.resourceVersion === metadata.resourceVersion);

/** Several times as fast as structuredClone, which the simulation would spend much of its time in. */
export const copyOf = (value) => JSON.parse(JSON.stringify(value));

const keyOf = (kind, namespace, name) => `${kind}/${namespace ?? ''}/${name}`;

/**
 * The true state of a simulated cluster, with what the API server promises about it and no faults.
 * The contract suite holds it to the behaviour of the real one. Stored objects are never changed.
 */
export class ApiServer {
  objects = new Map();
  history = [];
  revision = 0;
  /** A watch or a continued list from before this revision has expired. */
  compactedAt = 0;
  /** Goes up with each restart, which ends every watch. */
  incarnation = 0;
  readonly listeners = new Set<() => void>();
  readonly now: () => string;
  readonly #lists = new Map();
  #serial = 0;

  constructor(now: () => string) {
    this.now = now;
    this.create('Namespace', { name: 'kube-system' });
  }

  get(kind, namespace, name) {
    return this.objects.get(keyOf(kind, namespace, name));
  }

  all(kind) {
    return [...this.objects.values()].filter((object) => object.kind === kind);
  }

  create(kind, metadata, rest = {}) {
    if (this.get(kind, metadata.namespace, metadata.name)) return undefined;
    this.#serial += 1;
    const creationTimestamp = this.now().replace(/\.\d+/, '');
    return this.#write('changed', {
      apiVersion: 'v1',
      kind,
      ...rest,
      metadata: { ...metadata, uid: `uid-${this.#serial}`, creationTimestamp },
    });
  }

  update(object, metadata, rest = {}) {
    const current = this.get(object.kind, object.metadata.namespace, object.metadata.name);
    return this.#replace({ ...current, ...rest, metadata: { ...current.metadata, ...metadata } });
  }

  patch(kind, namespace, name, operations, preconditions?) {
    const object = this.get(kind, namespace, name);
    if (!object) return { type: 'absent' };
    if (!meets(object, preconditions) || jsonPatch.validate(operations, object)) return { type: 'conflict' };
    const next = jsonPatch.applyPatch(object, operations, false, false).newDocument;
    const count = ({ metadata }) => metadata.finalizers?.length ?? 0;
    if (object.metadata.deletionTimestamp && count(next) > count(object))
      return { type: 'failed', reason: 'invalid', message: 'No new finalizers can be added.' };
    return { type: 'done', object: sameJson(next, object) ? object : this.#replace(next) };
  }

  delete(kind, namespace, name, preconditions?) {
    const object = this.get(kind, namespace, name);
    if (!object) return 'absent';
    const { finalizers, deletionTimestamp } = object.metadata;
    if (!meets(object, preconditions)) return 'conflict';
    if (!finalizers?.length) this.#write('deleted', object);
    else if (!deletionTimestamp) this.update(object, { deletionTimestamp: this.now() });
    return finalizers?.length ? 'terminating' : 'deleted';
  }

  list(kind, { namespace, limit, continueToken }) {
    const fresh = () => ({
      revision: this.revision,
      incarnation: this.incarnation,
      rest: this.all(kind).filter(({ metadata }) => namespace === '' || metadata.namespace === namespace),
    });
    const list = continueToken ? this.#lists.get(continueToken) : fresh();
    if (list.revision < this.compactedAt || list.incarnation !== this.incarnation) return { type: 'expired' };
    const next = list.rest.length > limit ? `page-${this.#lists.size}` : undefined;
    if (next) this.#lists.set(next, { ...list, rest: list.rest.slice(limit) });
    return {
      type: 'page',
      objects: copyOf(list.rest.slice(0, limit)),
      resourceVersion: String(list.revision),
      continueToken: next,
    };
  }

  eventsAfter(kind, namespace, revision) {
    return this.history
      .slice(this.history.findLastIndex((event) => Number(event.resourceVersion) <= revision) + 1)
      .filter(
        ({ object }) => object.kind === kind && (namespace === '' || object.metadata.namespace === namespace),
      );
  }

  /** The watch cache begins again at the present, as the real one does. */
  restart() {
    this.incarnation += 1;
    this.compactedAt = this.revision;
    for (const listener of [...this.listeners]) listener();
  }

  snapshot() {
    return { objects: new Map(this.objects), revision: this.revision };
  }

  restore({ objects, revision }, bump = 0) {
    [this.objects, this.history, this.revision] = [new Map(objects), [], revision + bump];
    this.restart();
  }

  #replace(next) {
    return this.#write(
      next.metadata.deletionTimestamp && !next.metadata.finalizers?.length ? 'deleted' : 'changed',
      next,
    );
  }

  #write(type, previous) {
    this.revision += 1;
    const resourceVersion = String(this.revision);
    const object = { ...previous, metadata: { ...previous.metadata, resourceVersion } };
    const key = keyOf(object.kind, object.metadata.namespace, object.metadata.name);
    if (type === 'deleted') this.objects.delete(key);
    else this.objects.set(key, object);
    this.history.push({ type, object, resourceVersion });
    for (const listener of [...this.listeners]) listener();
    return object;
  }
}
