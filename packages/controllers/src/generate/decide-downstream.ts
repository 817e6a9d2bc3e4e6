import { blindTo, type Candidate, describeKeepCause, toHold } from '@sexton/guards';
import {
  addressOf,
  describeObject,
  EXTERNAL_RESOURCE,
  hold,
  type Instant,
  isJsonObject,
  LANDS_WITHIN_MS,
  latest,
  NAMESPACE,
  type ObjectName,
  parseJson,
  plus,
  protectionMarksOf,
  targetOf,
  type WriteFinding,
  wait,
  whyProtected,
} from '@sexton/model';
import {
  bodyOf,
  controllerOf,
  coverageOf,
  inThisEpoch,
  isManaged,
  objectNamed,
  protectionOf,
  type Row,
  rowOf,
  type View,
} from '@sexton/state';
import type { Rendered } from '../desired-state/render.ts';
import { driftOfCopy, signatureOfCopy } from './copy-drift.ts';
import { decideResource } from './decide-resource.ts';
import { type Difference, digestOfPatch, driftOf, signatureOf } from './drift.ts';

const MAX_FIELDS_NAMED = 5;
const CREATE: WriteFinding = {
  action: 'write',
  verb: 'create',
  reason: 'missing',
  detail: 'It does not exist.',
};

/** One trigger, at one position in the log and one time. */
export interface TriggerContext extends Pick<Candidate, 'view' | 'time' | 'decider'> {
  readonly trigger: Row<'objects'>;
}

/** One object that one rule wants for the trigger. */
interface DesiredObject extends TriggerContext {
  readonly rule: Row<'rules'>;
  readonly wanted: Rendered;
  /** The creates for this name whose object the watch has not shown. */
  readonly unseen: readonly Row<'generated'>[];
}

/** What it takes for the object to be as its template says. Only an object whose uid is on record is ever touched. */
export function decideDownstream(desired: DesiredObject): WriteFinding {
  const { view, time, wanted, unseen } = desired;
  // A create that may have landed is settled first, or it would keep the finalizer on for good.
  const [asked] = unseen;
  if (wanted.obstacle) return asked ? lookFor(view, asked, time) : wanted.obstacle;
  const coverage = coverageOf(view, wanted);
  if (!coverage) return outOfView(wanted);
  if (coverage.state === 'blind') {
    const { detail, evidence = [] } = toHold(blindTo(coverage));
    return { action: 'hold', reason: 'kind-blind', detail, evidence };
  }
  if (coverage.livePosition === null)
    return wait('syncing', `The first list of ${wanted.kind} is not complete.`);

  const existing = inThisEpoch(view, objectNamed(view, wanted));
  if (existing && !existing.goneAt) return decideExisting(desired, existing);
  // A create that got no reply does not block the next one, since only one can take the name.
  const made = unseen.find(({ answered }) => answered);
  if (made) return lookFor(view, made, time);
  return undeletable(desired) ?? missingNamespace(view, wanted) ?? CREATE;
}

export function outOfView({ kind, namespace }: ObjectName): WriteFinding {
  const detail = `Sexton does not watch ${kind}${namespace && ` in ${namespace}`}. Add it to --namespaces or --watch.`;
  return hold('out-of-view', detail);
}

/** An object can come and go in a gap of the watch. Once the request can no longer land, a read settles it. */
export function lookFor(view: View, identity: Row<'generated'>, time: Instant): WriteFinding {
  const read = rowOf(view, 'reads', addressOf(identity));
  const dueAt = plus(latest(identity.at, read?.startedAt), LANDS_WITHIN_MS);
  const evidence = [{ role: 'creation' as const, position: identity.attempt }];
  const detail = `Sexton has asked for it, and the watch has not shown it${read?.result === 'failed' ? `. Reading it fails: ${read.message}` : ' yet.'}`;
  return time < dueAt
    ? { action: 'wait', reason: 'unconfirmed', detail, wakeAt: dueAt, evidence }
    : { action: 'look', reason: 'unconfirmed', detail, evidence };
}

export function differencesOf(
  view: View,
  identity: Row<'generated'>,
  { manifest, copyOf }: Rendered,
): Difference[] {
  const earlier = identity.applied.map((text) => parseJson(text) ?? null);
  const live = bodyOf(view, identity.uid);
  return isJsonObject(live) ? (copyOf ? driftOfCopy : driftOf)(manifest, earlier, live) : [];
}

function decideExisting(
  { view, trigger, rule, wanted }: DesiredObject,
  existing: Row<'objects'>,
): WriteFinding {
  const identity = rowOf(view, 'generated', existing.uid);
  const evidence = [{ role: 'object' as const, position: existing.position }];
  const isOwn = identity?.rule === rule.name && identity.triggerUid === trigger.uid;
  const isLeaving =
    identity && !isOwn && isManaged(view, identity) && isGoingOrGone(view, identity.triggerUid);
  if (existing.terminating || isLeaving)
    return { ...wait('predecessor', 'An earlier object of this name has yet to go.'), evidence };
  if (!isOwn) {
    const whose = identity
      ? `The rule ${identity.rule} made it, for ${describeObject(identity.trigger)}.`
      : 'Sexton did not create the object that has it.';
    const detail = `The name is taken. ${whose} Delete that object, or give the template another name.`;
    return { action: 'hold', reason: 'name-taken', detail, evidence };
  }

  const own = {
    target: targetOf(existing),
    ruleInstance: rule.spec?.mode === 'Enforce' ? rule.instance : null,
    evidence: [...evidence, { role: 'creation' as const, position: identity.attempt }],
  };
  if (wanted.kind === EXTERNAL_RESOURCE)
    return { ...decideResource(view, rule, existing.uid, wanted), ...own };
  const model = controllerOf(rule) ? 'its controller' : 'its template';
  const differences = differencesOf(view, identity, wanted);
  if (wanted.copyOf) {
    if (signatureOfCopy(wanted.digest, bodyOf(view, existing.uid)) === identity.accepted)
      return { action: 'none', reason: 'in-place', detail: 'It is as its source is.', ...own };
    const change = digestOfPatch(differences);
    return {
      action: 'write',
      verb: 'update',
      reason: 'drifted',
      detail: 'It or its source has changed.',
      change,
      ...own,
    };
  }
  if (differences.length === 0 || signatureOf(wanted.digest, differences) === identity.accepted)
    return { action: 'none', reason: 'in-place', detail: `It is as ${model} says.`, ...own };
  const fields = differences
    .slice(0, MAX_FIELDS_NAMED)
    .map(({ path }) => path)
    .join(', ');
  const detail = `It differs from ${controllerOf(rule) ? `what ${model} returns` : model} in ${fields}${differences.length > MAX_FIELDS_NAMED ? ' and more' : ''}.`;
  const change = digestOfPatch(differences);
  return { action: 'write', verb: 'update', reason: 'drifted', detail, change, ...own };
}

function isGoingOrGone(view: View, uid: string): boolean {
  const trigger = rowOf(view, 'objects', uid);
  return !trigger || trigger.terminating || trigger.goneAt !== null;
}

/** Sexton does not create an object that it could not delete, unless a keep mark says that it is meant to stay. */
function undeletable({ view, wanted, decider }: DesiredObject): WriteFinding | null {
  const protectionMarks = protectionMarksOf(wanted.kind, wanted.manifest, decider);
  const why =
    !protectionMarks.keptBy &&
    whyProtected({ ...wanted, ...protectionMarks }, protectionOf(view), [wanted.kind]);
  if (!why) return null;
  const detail = `Sexton could never delete it again, as it ${describeKeepCause(why)}. Narrow the rule, give the template a keep mark, or change --protect and --unprotect.`;
  return hold('protected', detail);
}

function missingNamespace(view: View, { namespace: name }: ObjectName): WriteFinding | null {
  const address = { kind: NAMESPACE, namespace: '', name };
  if (name === '' || coverageOf(view, address)?.state !== 'live') return null;
  const namespace = inThisEpoch(view, objectNamed(view, address));
  if (namespace && !namespace.goneAt && !namespace.terminating) return null;
  const detail = `The namespace ${name} ${namespace && !namespace.goneAt ? 'is being deleted' : 'does not exist'}.`;
  return wait('namespace-missing', detail);
}
