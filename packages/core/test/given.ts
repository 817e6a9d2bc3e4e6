import {
  decide,
  decideChanges,
  fold,
  MARKS,
  MemoryTables,
  plus,
  rowOf,
  ruleSpec,
  toDecision,
  toObservation,
} from '../src/index.ts';

const infoOf = (kind) => ({
  kind,
  version: 'v1',
  plural: `${kind.toLowerCase()}s`,
  namespaced: true,
  shortNames: [],
  verbs: [],
});

export const TRIGGER = { kind: 'ServiceAccount', namespace: 'owners', name: 'owner' };
export const LINK = {
  [MARKS.triggerKind]: TRIGGER.kind,
  [MARKS.triggerNamespace]: TRIGGER.namespace,
  [MARKS.triggerName]: TRIGGER.name,
  [MARKS.triggerUid]: 't1',
};

/** A log that is written by hand. Its downstream has the uid `d`, and its trigger `t1`. */
export class Given {
  readonly view = new MemoryTables();
  position = 0;
  now = '2030-01-01T00:00:00.000Z';

  constructor(spec = {}) {
    this.add({ type: 'cluster-pinned', uid: 'c', authority: 'a', server: 's' });
    this.add({ type: 'leader-elected', role: 'watcher' });
    for (const kind of ['ConfigMap', 'ServiceAccount']) this.kind(kind).coverage(kind, 'live');
    this.rule(spec);
  }

  add(entry, body = null) {
    this.position += 1;
    fold(this.view, { position: this.position, at: this.now, build: 'test', process: 'test', entry, body });
    return this.position;
  }

  record(entry, body?) {
    this.add(entry, body);
    return this;
  }

  after(seconds) {
    this.now = plus(this.now, seconds * 1000);
    return this;
  }

  kind(kind) {
    return this.record({ type: 'kind-discovered', ...infoOf(kind) });
  }

  coverage(kind, state, resumed = false) {
    return this.record({
      type: 'coverage',
      kind,
      namespace: '',
      state,
      resumed,
      failure: null,
      missingVerbs: [],
    });
  }

  rule(spec = {}, name = 'r', source = 'file') {
    const whole = {
      mode: 'Enforce',
      match: { kinds: ['ConfigMap'] },
      when: { triggerGone: { from: 'Annotation' } },
      grace: '0s',
      ...spec,
    };
    return this.record({
      type: 'rule',
      name,
      source,
      origin: 'f',
      spec: ruleSpec.parse(whole),
      kinds: ['ConfigMap'],
      problem: null,
    });
  }

  see(kind, metadata, rest = {}) {
    const object = {
      metadata: {
        resourceVersion: String(this.position),
        creationTimestamp: '2030-01-01T00:00:00Z',
        ...metadata,
      },
      ...rest,
    };
    const { facts, body } = toObservation(infoOf(kind), structuredClone(object), []);
    return this.record({ type: 'observed', ...facts }, body);
  }

  trigger(uid = 't1') {
    return this.see(TRIGGER.kind, { namespace: TRIGGER.namespace, name: TRIGGER.name, uid });
  }

  downstream(annotations = {}, metadata = {}, rest = {}) {
    return this.see(
      'ConfigMap',
      { namespace: 'apps', name: 'd', uid: 'd', annotations: { ...LINK, ...annotations }, ...metadata },
      rest,
    );
  }

  gone(uid = 't1', evidence = 'event') {
    const { kind, namespace, name } = rowOf(this.view, 'objects', uid);
    return this.record({ type: 'gone', kind, namespace, name, uid, evidence, notBefore: null });
  }

  read(result = 'absent', foundUid = null, basis = this.position) {
    const failure = result === 'failed' ? { reason: 'forbidden', message: 'No.' } : null;
    return this.record({ type: 'read', ...TRIGGER, basis, startedAt: this.now, result, foundUid, failure });
  }

  /** The trigger is gone, a read has confirmed it, and the decision to delete is in the log. */
  orphaned() {
    return this.trigger().downstream().gone().read().plan();
  }

  plan() {
    for (const verdict of decideChanges(this.view, 'd', this.now))
      this.add(toDecision(verdict, this.position, this.now));
    return this;
  }

  attempt() {
    const [{ target, rule }] = decide(this.view, 'd', this.now);
    return this.record({
      type: 'attempt',
      decision: this.deletion.decision,
      rule,
      target,
      propagation: 'Background',
    });
  }

  outcome(result, reason?) {
    const [{ position }] = this.view.rows('attempts', 'd');
    const failure = reason ? { reason, message: 'No.' } : null;
    return this.record({
      type: 'outcome',
      attempt: position,
      uid: 'd',
      result,
      failure,
      retryAt: reason ? plus(this.now, 1000) : null,
    });
  }

  get verdict() {
    return (
      decide(this.view, 'd', this.now)
        .map(({ action, reason }) => `${action} ${reason}`)
        .join(', ') || 'nothing'
    );
  }

  get deletion() {
    return rowOf(this.view, 'deletions', 'd');
  }
}
