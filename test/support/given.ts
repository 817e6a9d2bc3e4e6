import { CONTROLLERS, cleanupController, decide } from '@sexton/controllers';
import { decisionsDue, toAttempt } from '@sexton/engine';
import {
  CLEANUP_RULE,
  DECIDER_VERSION,
  DEFAULT_PROTECTION,
  MARKS,
  parseObjectPattern,
  plus,
  SLOTS,
  splitKind,
  toObservation,
} from '@sexton/model';
import { fold, MemoryTables, rowOf } from '@sexton/state';
import { ruleSpec } from '../../packages/model/src/rules/rule-schema.ts';

const infoOf = (kind) => ({
  kind,
  version: 'v1',
  plural: `${splitKind(kind).name.toLowerCase()}s`,
  namespaced: !/^(Namespace|Node|CustomResource|Cluster|Generating|PersistentVolume$)/.test(kind),
  shortNames: [],
  verbs: ['delete', 'list', 'watch'],
});

export const PERSON = { username: 'someone', via: 'store' };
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

  /** The watcher says that it is alive, and how many seconds old its view is. */
  heartbeat(ageSeconds: number | null = 0, stalled = false) {
    const currentAt = ageSeconds === null ? null : plus(this.now, -1000 * ageSeconds);
    return this.record({ type: 'heartbeat', role: 'watcher', currentAt, laggard: 'Pod', stalled });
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

  watch(...kinds) {
    for (const kind of kinds) this.kind(kind).coverage(kind, 'live');
    return this;
  }

  settings({ protect = [], unprotect = [], ...rest }) {
    const protection = {
      ...DEFAULT_PROTECTION,
      ...rest,
      protect: protect.map(parseObjectPattern),
      unprotect: unprotect.map(parseObjectPattern),
    };
    return this.record({
      type: 'settings',
      redactedFields: [],
      namespaces: [],
      watch: null,
      ignore: [],
      protection,
    });
  }

  /** Approves what now holds these objects. */
  approve(uids = ['d'], resets = []) {
    const holds = uids
      .flatMap((uid) => this.view.rows('verdicts', uid))
      .map(({ uid, rule, decision }) => ({ uid, rule, decision }));
    return this.record({ type: 'approval', by: PERSON, holds, resets });
  }

  pause() {
    return this.record({ type: 'paused', by: PERSON, note: null });
  }

  clock(offsetMs = 0) {
    return this.record({ type: 'clock', askedAt: this.now, offsetMs });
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
      ruleKind: CLEANUP_RULE,
      source,
      origin: 'f',
      spec: ruleSpec.parse(whole),
      kinds: whole.match.kinds.map((kind) => (kind === 'cm' ? 'ConfigMap' : kind)),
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
    const { facts, body, references } = toObservation(infoOf(kind), structuredClone(object), []);
    return this.record({ type: 'observed', ...facts, references }, body);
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

  /** As the watch reports it: with a last body, whose version places the deletion among other writes. */
  removed(uid) {
    const { kind, namespace, name } = rowOf(this.view, 'objects', uid);
    const body = JSON.parse(rowOf(this.view, 'bodies', uid).body);
    body.metadata.resourceVersion = String(this.position);
    return this.record(
      { type: 'gone', kind, namespace, name, uid, evidence: 'event', notBefore: null },
      JSON.stringify(body),
    );
  }

  read(result = 'absent', foundUid = null, basis = this.position) {
    const failure = result === 'failed' ? { reason: 'forbidden', message: 'No.' } : null;
    return this.record({
      type: 'read',
      ...TRIGGER,
      basis,
      startedAt: this.now,
      result,
      foundUid,
      unseenUids: [],
      failure,
    });
  }

  /** The trigger is gone, a read has confirmed it, and the decision to delete is in the log. */
  orphaned() {
    return this.trigger().downstream().gone().read().plan();
  }

  /** The decisions that the planner would now record about an object. */
  due(uid, controllers = CONTROLLERS) {
    return decisionsDue(controllers, this.view, uid, {
      basis: this.position,
      time: this.now,
      decider: DECIDER_VERSION,
    });
  }

  plan() {
    const uids = [...this.view.partitions('objects').keys()];
    for (const decision of uids.flatMap((uid) => this.due(uid, [cleanupController]))) this.add(decision);
    return this;
  }

  attempt(uid = 'd') {
    const [verdict] = decide(this.view, uid, this.now);
    const request = cleanupController.requestFor(this.view, verdict, DECIDER_VERSION);
    return this.record(toAttempt(cleanupController, request, rowOf(this.view, 'deletions', uid).decision));
  }

  outcome(result, reason?) {
    const [{ position }] = this.view.rows('attempts', 'd');
    const failure = reason ? { reason, message: 'No.' } : null;
    return this.record({
      type: 'outcome',
      attempt: position,
      uid: 'd',
      slot: SLOTS.delete,
      written: null,
      result,
      failure,
      retryAt: reason ? plus(this.now, 1000) : null,
    });
  }

  get verdict() {
    return this.verdictOn('d');
  }

  verdictOn(uid) {
    return (
      decide(this.view, uid, this.now)
        .map(({ action, reason, holds }) => `${action} ${holds.join('+') || reason}`)
        .join(', ') || 'nothing'
    );
  }

  get deletion() {
    return rowOf(this.view, 'deletions', 'd');
  }
}
