import { toAttempt } from '@sexton/engine';
import {
  annotate,
  DECIDER_VERSION,
  FINALIZER,
  GENERATE_RULE,
  keyOfAttempt,
  MARKS,
  plus,
} from '@sexton/model';
import { generateController } from '../../packages/controllers/src/generate/controller.ts';
import { decideWrites } from '../../packages/controllers/src/generate/decide-writes.ts';
import { requestFor } from '../../packages/controllers/src/generate/request.ts';
import { generateSpec } from '../../packages/model/src/rules/rule-schema.ts';
import { Given, TRIGGER } from './given.ts';

/** A placeholder, as a rule has it. */
export const cel = (expression) => `\${${expression}}`;

export const template = (metadata = {}, rest = {}) => ({
  apiVersion: 'v1',
  kind: 'ConfigMap',
  metadata: { namespace: 'apps', name: 'd', ...metadata },
  data: { colour: cel('trigger.metadata.labels.colour') },
  ...rest,
});

/** A log in which the GenerateRule `g` keeps the ConfigMap `apps/d` for the trigger `t1`. */
export class GivenGeneration extends Given {
  constructor(spec = {}) {
    super();
    this.record({ type: 'rule-removed', name: 'r', doubt: null }).generating(spec);
  }

  generating(spec = {}, name = 'g') {
    const whole = {
      mode: 'Enforce',
      match: { kinds: [TRIGGER.kind], selector: { matchLabels: { tier: 'team' } } },
      generate: [template()],
      ...spec,
    };
    return this.record({
      type: 'rule',
      name,
      ruleKind: GENERATE_RULE,
      source: 'file',
      origin: 'f',
      spec: generateSpec.parse(whole),
      kinds: whole.match.kinds,
      problem: null,
    });
  }

  removeRule(doubt = null) {
    return this.record({ type: 'rule-removed', name: 'g', doubt });
  }

  team({ labels, ...metadata } = {}) {
    const { namespace, name } = TRIGGER;
    return this.see(TRIGGER.kind, {
      namespace,
      name,
      uid: 't1',
      finalizers: [FINALIZER],
      labels: { tier: 'team', colour: 'red', ...labels },
      ...metadata,
    });
  }

  terminating(metadata = {}) {
    return this.team({ deletionTimestamp: '2030-01-01T00:00:00Z', ...metadata });
  }

  plan() {
    for (const uid of [...this.view.partitions('objects').keys()])
      for (const decision of this.due(uid)) this.add(decision);
    return this;
  }

  /** Commits the attempt for the first write that is due. */
  send(uid = 't1') {
    const verdict = decideWrites(this.plan().view, uid, this.now).find(({ action }) => action === 'write');
    this.sent = toAttempt(generateController, requestFor(this.view, verdict, DECIDER_VERSION), this.position);
    this.sentAt = [this.add(this.sent), this.now];
    return this;
  }

  reply(outcome = 'done', uid = 'd') {
    const failure = outcome === 'done' ? null : { reason: outcome, message: 'No.' };
    return this.record({
      type: 'outcome',
      attempt: this.sentAt[0],
      uid: this.sent.trigger.uid,
      slot: this.sent.slot,
      result: failure ? 'failed' : 'done',
      written: failure ? null : { uid: this.sent.target.uid ?? uid, resourceVersion: 'new', accepted: null },
      failure,
      retryAt: failure && plus(this.now, 1000),
    });
  }

  /** The watch shows what the last create made, or a later version of it. */
  shown({ annotations, ...metadata } = {}, rest = {}) {
    if (this.sent.verb === 'create')
      this.made = [JSON.parse(this.sent.manifest), keyOfAttempt(...this.sentAt)];
    const manifest = structuredClone(this.made[0]);
    annotate(manifest, { [MARKS.creation]: this.made[1], ...annotations });
    return this.see(
      'ConfigMap',
      { ...manifest.metadata, uid: 'd', ...metadata },
      { data: manifest.data, ...rest },
    );
  }

  inPlace() {
    return this.team().send().reply().shown().plan();
  }

  lookAtName(foundUid = null) {
    const result = foundUid ? 'present' : 'absent';
    const name = { kind: 'ConfigMap', namespace: 'apps', name: 'd' };
    return this.record({
      type: 'read',
      ...name,
      basis: this.position,
      startedAt: this.now,
      result,
      foundUid,
      unseenUids: [],
      failure: null,
    });
  }

  /** What is to be written for a trigger: the finalizer first, and then each downstream. */
  writesFor(uid = 't1') {
    return (
      decideWrites(this.view, uid, this.now)
        .filter(({ reason }) => reason !== 'not-wanted')
        .map(({ action, verb, reason }) =>
          action === 'write' ? verb : action === 'none' ? reason : `${action} ${reason}`,
        )
        .join(', ') || 'nothing'
    );
  }
}
