import { blindAmong, describeObjection, pauseIn, scopeOfRule } from '@sexton/guards';
import {
  DECIDER_VERSION,
  FINALIZER_SLOT,
  type Instant,
  identityOf,
  isJsonObject,
  targetOf,
  toBeCreated,
  type WriteFinding,
  type WriteVerdict,
} from '@sexton/model';
import {
  bodyOf,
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
import { decideDownstream, lookFor, outOfView } from './decide-downstream.ts';
import { decideFinalizer, FINALIZE, finalizerOn } from './decide-finalizer.ts';

interface Slot {
  readonly slot: string;
  readonly rule: string;
  readonly finding: WriteFinding;
}

interface RuleMatch {
  readonly rule: GenerateRule;
  readonly desired: DesiredState;
}

const NOT_WANTED: WriteFinding = {
  action: 'none',
  reason: 'not-wanted',
  detail: 'No rule calls for it any more.',
};
const FINALIZER_FIRST: WriteFinding = {
  action: 'wait',
  verb: 'create',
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
  const rules = view
    .rows('rules', WHOLE)
    .filter(isGenerating)
    .filter(({ kinds }) => kinds.includes(trigger.kind))
    .sort((a, b) => (a.name < b.name ? -1 : 1));
  const standings = view.rows('writes', uid);
  const claimant = rowOf(view, 'triggers', uid)?.rule;
  if (rules.length === 0 && standings.length === 0 && claimant === undefined) return [];

  const isInView = trigger.epoch === epochOf(view) && coverageOf(view, trigger);
  const slots = isInView
    ? slotsOf(view, time, trigger, rules, claimant, decider)
    : unseenSlots(view, trigger, claimant);
  const retractions = standings
    .filter((standing) => !slots.some(({ slot }) => slot === standing.slot))
    .map(({ slot, rule, target }) => ({ slot, rule, finding: { ...NOT_WANTED, target } }));
  return [...slots, ...retractions]
    .map((slot) => toVerdict(view, trigger, slot))
    .sort((a, b) => (a.slot < b.slot ? -1 : 1));
}

function slotsOf(
  view: View,
  time: Instant,
  trigger: Row<'objects'>,
  rules: readonly GenerateRule[],
  claimant: string | undefined,
  decider: number,
): Slot[] {
  const body = bodyOf(view, trigger.uid);
  const matched = (
    isJsonObject(body)
      ? rules.map((rule) => ({
          rule,
          desired: desiredStateOf(view, rule, { object: trigger, body }, decider),
        }))
      : []
  ).filter(({ desired }) => desired.type !== 'unmatched');
  const wished = trigger.terminating ? [] : matched;
  const unseen = downstreamsOf(view, trigger.uid).filter((identity) => isUnseen(view, identity));
  const slots = wished.flatMap((each) => ruleSlots(view, time, trigger, each, unseen, decider));
  // A create that is no longer wanted must still be settled before the finalizer can come off.
  for (const identity of unseen) {
    const slot = slotOf(identity.rule, identity);
    if (slots.some((each) => each.slot === slot)) continue;
    slots.push({
      slot,
      rule: identity.rule,
      finding: { ...lookFor(view, identity, time), target: toBeCreated(identity) },
    });
  }
  return [...finalizerSlot(view, trigger, matched, claimant), ...slots];
}

/** A finalizer is Sexton's to remove only if one of its rules has matched the trigger. Another store's stays. */
function finalizerSlot(
  view: View,
  trigger: Row<'objects'>,
  matched: readonly RuleMatch[],
  claimant: string | undefined,
): Slot[] {
  const wanting = trigger.terminating ? [] : matched.filter(({ desired }) => desired.type === 'objects');
  const isEnforced = ({ rule }: RuleMatch): boolean => rule.spec.mode === 'Enforce';
  const wanter = wanting.find(isEnforced)?.rule.name;
  const rule = wanter ?? claimant ?? matched.find(isEnforced)?.rule.name;
  const finding = rule !== undefined && decideFinalizer(view, trigger, wanter !== undefined);
  if (finding) return [{ slot: FINALIZER_SLOT, rule, finding: guarded(view, trigger, rule, finding) }];
  const rehearser = wanting[0]?.rule.name;
  return rehearser
    ? [{ slot: FINALIZER_SLOT, rule: rehearser, finding: { ...FINALIZE, action: 'dry-run' } }]
    : [];
}

function ruleSlots(
  view: View,
  time: Instant,
  trigger: Row<'objects'>,
  { rule, desired }: RuleMatch,
  unseen: readonly Row<'generated'>[],
  decider: number,
): Slot[] {
  if (desired.type === 'unmatched') return [];
  if (desired.type === 'stopped') {
    // Its aim makes a failure after an edit of the rule a decision of its own, in its own words.
    const finding = {
      action: 'hold',
      reason: desired.reason,
      detail: desired.detail,
      aim: `#${rule.version}`,
    } as const;
    return [{ slot: rule.name, rule: rule.name, finding }];
  }
  return desired.objects.map((wanted) => {
    const slot = slotOf(rule.name, wanted);
    const own = unseen.filter((identity) => slotOf(identity.rule, identity) === slot);
    const found = decideDownstream({ view, time, decider, trigger, rule, wanted, unseen: own });
    const isRehearsed = found.action === 'write' && rule.spec.mode === 'DryRun';
    const isEarly = found.verb === 'create' && finalizerOn(view, trigger) !== 'on';
    const finding = isRehearsed
      ? { ...found, action: 'dry-run' as const }
      : isEarly
        ? FINALIZER_FIRST
        : guarded(view, trigger, rule.name, found);
    return {
      slot,
      rule: rule.name,
      finding: { target: toBeCreated(wanted), ...finding, aim: wanted.digest },
    };
  });
}

/** A finalizer that Sexton has lost sight of stays on the books, so that it never sticks in silence. */
function unseenSlots(view: View, trigger: Row<'objects'>, rule: string | undefined): Slot[] {
  if (rule === undefined || finalizerOn(view, trigger) === 'off') return [];
  const finding: WriteFinding = coverageOf(view, trigger)
    ? {
        action: 'wait',
        reason: 'syncing',
        detail: 'The cluster was restored, and it has not been listed since.',
      }
    : outOfView(trigger);
  return [{ slot: FINALIZER_SLOT, rule, finding }];
}

function guarded(view: View, trigger: Row<'objects'>, rule: string, finding: WriteFinding): WriteFinding {
  if (finding.action !== 'write') return finding;
  const pause = pauseIn(view);
  const objection = pause ?? blindAmong(view, [trigger, scopeOfRule(ruleNamed(view, rule))]);
  if (!objection) return finding;
  const evidence = [...(finding.evidence ?? []), ...(objection.evidence ?? [])];
  return {
    ...finding,
    action: 'hold',
    reason: pause ? 'paused' : 'kind-blind',
    detail: describeObjection(objection),
    evidence,
  };
}

function toVerdict(view: View, trigger: Row<'objects'>, { slot, rule, finding }: Slot): WriteVerdict {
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
