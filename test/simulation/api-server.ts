import type { KindInfo } from '@sexton/core';

const verbs = ['delete', 'get', 'list', 'watch'];
export const NAMESPACES: KindInfo = {
  kind: 'Namespace',
  version: 'v1',
  plural: 'namespaces',
  namespaced: false,
  shortNames: [],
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

  create(kind, metadata) {
    if (this.get(kind, metadata.namespace, metadata.name)) return undefined;
    this.#serial += 1;
    const creationTimestamp = this.now().replace(/\.\d+/, '');
    return this.#write('changed', {
      apiVersion: 'v1',
      kind,
      metadata: { ...metadata, uid: `uid-${this.#serial}`, creationTimestamp },
    });
  }

  update(object, metadata) {
    const current = this.get(object.kind, object.metadata.namespace, object.metadata.name);
    const next = { ...current, metadata: { ...current.metadata, ...metadata } };
    return this.#write(
      next.metadata.deletionTimestamp && !next.metadata.finalizers?.length ? 'deleted' : 'changed',
      next,
    );
  }

  delete(kind, namespace, name, preconditions?) {
    const object = this.get(kind, namespace, name);
    if (!object) return 'absent';
    const { uid, resourceVersion, finalizers, deletionTimestamp } = object.metadata;
    if (preconditions && (preconditions.uid !== uid || preconditions.resourceVersion !== resourceVersion))
      return 'conflict';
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
      objects: structuredClone(list.rest.slice(0, limit)),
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
