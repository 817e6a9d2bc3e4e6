import { blindAmong, describeObjection, pauseIn, scopeOfRule } from '@sexton/guards';
import {
  DECIDER_VERSION,
  digestOf,
  type Evidence,
  FINALIZER_SLOT,
  hold,
  type Instant,
  identityOf,
  none,
  sortedBy,
  statusSlotOf,
  targetOf,
  toBeCreated,
  type WriteFinding,
  type WriteVerdict,
  wait,
} from '@sexton/model';
import {
  coverageOf,
  downstreamsOf,
  epochOf,
  type GenerateRule,
  isGenerating,
  isUnseen,
  type Row,
  rowOf,
  ruleNamed,
  slotOf,
  type View,
  WHOLE,
} from '@sexton/state';
import { type DesiredState, desiredStateOf } from '../desired-state/desired-state.ts';
import { decideDownstream, lookFor, outOfView, type TriggerContext } from './decide-downstream.ts';
import { decideFinalizer, FINALIZE, finalizerOn } from './decide-finalizer.ts';
import { decideStatus } from './decide-status.ts';

interface Slot {
  readonly slot: string;
  readonly rule: string;
  readonly finding: WriteFinding;
}

interface RuleMatch {
  readonly rule: GenerateRule;
  readonly desired: Exclude<DesiredState, { type: 'unmatched' }>;
}

const NOT_WANTED = none('not-wanted', 'No rule calls for it any more.');
const FINALIZER_FIRST: WriteFinding = {
  action: 'wait',
  reason: 'finalizer-first',
  detail: 'Nothing is created until the finalizer is confirmed on its trigger.',
};

/** What Sexton should write for one trigger, in order of slot. Like `decide`, it depends on the log and the time alone. */
export function decideWrites(
  view: View,
  uid: string,
  time: Instant,
  decider: number = DECIDER_VERSION,
): WriteVerdict[] {
  const trigger = rowOf(view, 'objects', uid);
  if (!trigger || trigger.goneAt) return [];
  const generating = view.rows('rules', WHOLE).filter(isGenerating);
  const rules = sortedBy(generating, ({ name }) => name).filter(({ kinds }) => kinds.includes(trigger.kind));
  const recorded = view.rows('writes', uid);
  const claimant = rowOf(view, 'triggers', uid)?.rule;
  if (rules.length === 0 && recorded.length === 0 && claimant === undefined) return [];

  const isInView = trigger.epoch === epochOf(view) && coverageOf(view, trigger);
  const context = { view, time, decider, trigger };
  const slots = isInView ? slotsOf(context, rules, claimant) : unseenSlots(context, claimant);
  const retractions = recorded
    .filter((row) => !slots.some(({ slot }) => slot === row.slot))
    .map(({ slot, rule, target }) => ({ slot, rule, finding: { ...NOT_WANTED, target } }));
  return sortedBy([...slots, ...retractions], ({ slot }) => slot).map((slot) => toVerdict(context, slot));
}

/** `claimant` is the rule for which Sexton last decided on the trigger's finalizer. */
function slotsOf(context: TriggerContext, rules: readonly GenerateRule[], claimant?: string): Slot[] {
  const { view, time, trigger } = context;
  const matched = rules.flatMap((rule) => {
    const desired = desiredStateOf(context, rule, trigger);
    return desired && desired.type !== 'unmatched' ? { rule, desired } : [];
  });
  const unseen = downstreamsOf(view, trigger.uid).filter((identity) => isUnseen(view, identity));
  const slots = trigger.terminating ? [] : matched.flatMap((each) => ruleSlots(context, each, unseen));
  // A create that is no longer wanted must still be settled before the finalizer can come off.
  for (const identity of unseen) {
    const slot = slotOf(identity.rule, identity);
    if (slots.some((each) => each.slot === slot)) continue;
    const finding = { ...lookFor(view, identity, time), target: toBeCreated(identity) };
    slots.push({ slot, rule: identity.rule, finding });
  }
  return [...finalizerSlot(context, matched, claimant), ...slots];
}

/** A finalizer is Sexton's to remove only if one of its rules has matched the trigger. Another store's stays. */
function finalizerSlot(context: TriggerContext, matched: readonly RuleMatch[], claimant?: string): Slot[] {
  const { view, trigger } = context;
  const wanting = trigger.terminating ? [] : matched.filter(({ desired }) => desired.type === 'objects');
  const isEnforced = ({ rule }: RuleMatch): boolean => rule.spec.mode === 'Enforce';
  const enforcedRule = wanting.find(isEnforced)?.rule.name;
  const rule = enforcedRule ?? claimant ?? matched.find(isEnforced)?.rule.name;
  const finding = rule !== undefined && decideFinalizer(view, trigger, enforcedRule !== undefined);
  if (finding) return [{ slot: FINALIZER_SLOT, rule, finding: guarded(context, rule, finding) }];
  const dryRunRule = wanting[0]?.rule.name;
  return dryRunRule
    ? [{ slot: FINALIZER_SLOT, rule: dryRunRule, finding: { ...FINALIZE, action: 'dry-run' } }]
    : [];
}

function ruleSlots(
  context: TriggerContext,
  { rule, desired }: RuleMatch,
  unseen: Row<'generated'>[],
): Slot[] {
  const { view, time, decider, trigger } = context;
  const { source } = desired;
  const cited: Evidence[] = source ? [{ role: 'reconciliation', position: source.changedPosition }] : [];
  const toSlot = (slot: string, finding: WriteFinding): Slot => ({
    slot,
    rule: rule.name,
    finding: { ...finding, evidence: [...cited, ...(finding.evidence ?? [])] },
  });
  const permitted = (found: WriteFinding): WriteFinding => {
    if (found.action === 'write' && rule.spec.mode === 'DryRun') return { ...found, action: 'dry-run' };
    if (found.verb === 'update' || !found.verb || finalizerOn(view, trigger) === 'on')
      return guarded(context, rule.name, found);
    return { ...FINALIZER_FIRST, verb: found.verb };
  };

  if (desired.type === 'stopped') {
    // With the rule's version as its aim, a failure after an edit is recorded as a new decision, with its own detail.
    const aim = `#${rule.version}${source ? `/${digestOf(source.detail)}` : ''}`;
    return [toSlot(rule.name, { ...hold(desired.reason, desired.detail), aim })];
  }
  const slots = desired.objects.map((wanted) => {
    const slot = slotOf(rule.name, wanted);
    const own = unseen.filter((identity) => slotOf(identity.rule, identity) === slot);
    const found = decideDownstream({ view, time, decider, trigger, rule, wanted, unseen: own });
    const finding = permitted(found);
    const copied: Evidence[] = wanted.copyOf ? [{ role: 'source', position: wanted.copyOf.position }] : [];
    const evidence = [...copied, ...(finding.evidence ?? [])];
    return toSlot(slot, { target: toBeCreated(wanted), ...finding, aim: wanted.digest, evidence });
  });
  const status = source && decideStatus(view, trigger, source);
  return status ? [...slots, toSlot(statusSlotOf(rule.name), permitted(status))] : slots;
}

/** A finalizer on a trigger that Sexton can no longer see is still reported, so that it is never stuck unnoticed. */
function unseenSlots({ view, trigger }: TriggerContext, rule: string | undefined): Slot[] {
  if (rule === undefined || finalizerOn(view, trigger) === 'off') return [];
  const finding: WriteFinding = coverageOf(view, trigger)
    ? wait('syncing', 'The cluster was restored, and it has not been listed since.')
    : outOfView(trigger);
  return [{ slot: FINALIZER_SLOT, rule, finding }];
}

function guarded({ view, trigger }: TriggerContext, rule: string, finding: WriteFinding): WriteFinding {
  if (finding.action !== 'write') return finding;
  const pause = pauseIn(view);
  const objection = pause ?? blindAmong(view, [trigger, scopeOfRule(ruleNamed(view, rule))]);
  if (!objection) return finding;
  const evidence = [...(finding.evidence ?? []), ...(objection.evidence ?? [])];
  return { ...finding, ...hold(pause ? 'paused' : 'kind-blind', describeObjection(objection)), evidence };
}

function toVerdict({ view, trigger }: TriggerContext, { slot, rule, finding }: Slot): WriteVerdict {
  const version = ruleNamed(view, rule)?.version;
  return {
    epoch: epochOf(view),
    trigger: identityOf(trigger),
    slot,
    rule,
    action: finding.action,
    verb: finding.verb ?? null,
    reason: finding.reason,
    detail: finding.detail,
    target: finding.target ?? targetOf(trigger),
    aim: finding.aim ?? null,
    change: finding.change ?? null,
    ruleInstance: finding.ruleInstance ?? null,
    wakeAt: finding.wakeAt ?? null,
    evidence: [
      ...(version === undefined ? [] : [{ role: 'rule' as const, position: version }]),
      { role: 'trigger', position: trigger.position },
      ...(finding.evidence ?? []),
    ],
  };
}
