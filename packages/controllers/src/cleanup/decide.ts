import { applyGuards, type Candidate, describeObjection } from '@sexton/guards';
import {
  budgetFor,
  DECIDER_VERSION,
  type Finding,
  hasStandIn,
  hold,
  type Instant,
  isJsonObject,
  matchesKind,
  matchesRule,
  none,
  sortedBy,
  targetOf,
  type Verdict,
  whenOf,
} from '@sexton/model';
import {
  type ActiveRule,
  bodyOf,
  coverageOf,
  epochOf,
  inThisEpoch,
  isActive,
  isGenerating,
  isInSelectedNamespace,
  isManaged,
  type Row,
  rowOf,
  ruleNamed,
  type View,
  WHOLE,
} from '@sexton/state';
import { findExpired } from './expired.ts';
import { findTriggerGone } from './trigger-gone.ts';
import { findUnused } from './unused.ts';
import { findUnwanted } from './unwanted.ts';

/** Treating the body as empty would hide a keep mark. */
const NO_BODY = hold('body-unreadable', 'The log has no readable body for it. Run "sexton replay".');

const NO_UID = hold(
  'no-uid',
  'Its API server gives it no uid or no version, so a DELETE could hit another object of its name.',
);

/**
 * What every rule says about one object, in order of rule name. It depends on the log, the
 * given time and the decider's version alone. The planner, the worker and replay all call it.
 */
export function decide(view: View, uid: string, time: Instant, decider: number = DECIDER_VERSION): Verdict[] {
  const object = rowOf(view, 'objects', uid);
  const recorded = view.rows('verdicts', uid);
  if (!object || object.goneAt || object.terminating) return [];

  const epoch = epochOf(view);
  const isInView = inThisEpoch(view, object) && coverageOf(view, object);
  const rules = view
    .rows('rules', WHOLE)
    .filter(isActive)
    .filter((rule) => isInView && concerns(view, rule, object));
  const body = rules.length > 0 ? bodyOf(view, uid) : null;

  const verdicts = rules.flatMap((rule) => {
    const previous = recorded.find((row) => row.ruleVersion === rule.version && row.epoch === epoch);
    const finding = isJsonObject(body)
      ? applyRule({ view, time, decider, object, body, rule, previous })
      : NO_BODY;
    const author = { epoch, rule: rule.name, ruleVersion: rule.version, mode: rule.spec.mode };
    return finding ? [toVerdict(object, author, finding)] : [];
  });
  const retractions = recorded
    .filter(({ rule }) => !verdicts.some((verdict) => verdict.rule === rule))
    .map(({ rule, ruleVersion, mode }) =>
      toVerdict(object, { epoch, rule, ruleVersion, mode }, retract(view, object, rule)),
    );
  return sortedBy([...verdicts, ...retractions], ({ rule }) => rule);
}

/** A GenerateRule deletes only objects whose uids it is recorded as having created. */
function concerns(view: View, rule: ActiveRule, { uid, kind }: Row<'objects'>): boolean {
  if (!isGenerating(rule)) return matchesKind(rule.kinds, kind);
  const identity = rowOf(view, 'generated', uid);
  return identity?.rule === rule.name && isManaged(view, identity);
}

function applyRule(subject: Candidate): Finding | null {
  const { view, rule, object } = subject;
  if (!isGenerating(rule)) return applyCleanupRule(subject);
  const identity = rowOf(view, 'generated', object.uid);
  const finding = identity && findUnwanted(subject, rule, identity);
  return finding ? applyGuards(subject, finding) : null;
}

function applyCleanupRule(subject: Candidate): Finding | null {
  if (!isInSelectedNamespace(subject.view, subject.rule.spec.match, subject.object)) return null;
  const matches = matchesRule(subject.rule.spec.match, subject, budgetFor(subject.decider));
  if (!matches) return null;
  const finding = applyCondition(subject);
  if (!finding) return null;
  if (hasStandIn(subject.object) && finding.action !== 'none') return NO_UID;
  // Until the condition has an answer the object is not under the rule, and no grace period runs.
  return matches === true ? applyGuards(subject, finding) : matches;
}

function applyCondition(subject: Candidate): Finding | null {
  const { triggerGone, expired, unused } = whenOf(subject.rule.spec);
  if (triggerGone) return findTriggerGone(subject, triggerGone);
  if (expired) return findExpired(subject, expired);
  return unused ? findUnused(subject, unused) : null;
}

function retract(view: View, object: Row<'objects'>, name: string): Finding {
  const rule = ruleNamed(view, name);
  if (!rule) return none('rule-removed', 'The rule was removed.');
  if (!isActive(rule)) return none('rule-removed', 'The rule is no longer valid.');
  if (!inThisEpoch(view, object)) return none('new-epoch', describeObjection({ reason: 'new-epoch' }));
  if (concerns(view, rule, object) && !coverageOf(view, object))
    return none('out-of-view', 'Sexton no longer watches its namespace.');
  if (isGenerating(rule) && concerns(view, rule, object))
    return none('wanted-again', 'Its trigger calls for it again.');
  return none('no-longer-matches', 'The rule no longer matches it.');
}

function toVerdict(
  object: Row<'objects'>,
  author: Pick<Verdict, 'epoch' | 'rule' | 'ruleVersion' | 'mode'>,
  finding: Finding,
): Verdict {
  const { action, reason, detail, holds, link, since, wakeAt, needsRead, needsList, radius } = finding;
  return {
    epoch: author.epoch,
    rule: author.rule,
    ruleVersion: author.ruleVersion,
    mode: author.mode,
    target: targetOf(object),
    action: action === 'delete' && author.mode === 'DryRun' ? 'dry-run' : action,
    reason,
    detail: reason === 'grace' ? `${detail} The grace period ends at ${wakeAt}.` : detail,
    holds: holds ?? (action === 'hold' ? [reason] : []),
    link: link ?? null,
    since: since ?? null,
    wakeAt: wakeAt ?? null,
    needsRead: needsRead ?? false,
    needsList: needsList ?? false,
    radius: radius ?? null,
    evidence: [
      { role: 'rule', position: author.ruleVersion },
      { role: 'object', position: object.position },
      ...(finding.evidence ?? []),
    ],
  };
}
