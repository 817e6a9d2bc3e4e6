import type { ControllerCode, ReconcileFailure } from '@sexton/engine';
import {
  budgetFor,
  canonicalJson,
  clip,
  digestOf,
  type Instant,
  isJsonObject,
  plus,
  type ReconcileVerdict,
  redactText,
  sortedBy,
  targetOf,
} from '@sexton/model';
import {
  bodyOf,
  controllerOf,
  coverageOf,
  epochOf,
  type GenerateRule,
  hasHadControllers,
  isGenerating,
  type Row,
  reconciliationOf,
  rowOf,
  type View,
  WHOLE,
} from '@sexton/state';
import { digestOfAnswers, digestOfTrigger, isCurrent } from '../desired-state/inputs.ts';
import { matchTrigger } from '../desired-state/match-trigger.ts';
import { type CheckedOutput, checkOutput } from './check-output.ts';
import { Reads } from './context.ts';

/** A busy machine can make any code too slow, so that failure is tried again with no change. */
const RETRY_TIMED_OUT_MS = 60_000;

/** The code to run for a controller, if this process has it. */
export type CodeFinder = (rule: GenerateRule) => ControllerCode | undefined;

export interface Reconciling {
  readonly view: View;
  readonly time: Instant;
  readonly decider: number;
  readonly codeFor: CodeFinder;
  /** Run it even if nothing that it rests on has changed. */
  readonly isForced?: boolean;
}

/** Runs each controller that is due on an object. Whether one is due does not depend on its code. */
export function decideReconciliations(given: Reconciling, uid: string): ReconcileVerdict[] {
  const { view, time, decider, isForced } = given;
  const object = hasHadControllers(view) && rowOf(view, 'objects', uid);
  if (!object || object.goneAt) return [];
  const rules = view
    .rows('rules', WHOLE)
    .filter(isGenerating)
    .filter((rule) => controllerOf(rule) && rule.kinds.includes(object.kind));
  const recorded = view.rows('reconciliations', uid);
  if (rules.length + recorded.length === 0) return [];

  const body = bodyOf(view, uid);
  const isInView = object.epoch === epochOf(view) && coverageOf(view, object);
  const matched =
    isInView && !object.terminating && isJsonObject(body)
      ? rules.filter(
          (rule) =>
            controllerOf(rule)?.hash &&
            matchTrigger(view, rule, { object, body, budget: budgetFor(decider) }).type === 'matched',
        )
      : [];
  const due = matched.filter(({ name }) => {
    const row = reconciliationOf(view, uid, name);
    return isForced || !row || (row.wakeAt !== null && row.wakeAt <= time) || !isCurrent(view, row);
  });
  const retractions = recorded
    .filter(({ rule }) => !matched.some(({ name }) => name === rule))
    .map((row) => retract(view, object, row));
  return sortedBy([...due.map((rule) => reconcile(given, rule, object)), ...retractions], ({ rule }) => rule);
}

function reconcile(given: Reconciling, rule: GenerateRule, object: Row<'objects'>): ReconcileVerdict {
  const { view, time } = given;
  const reads = new Reads(view, rule.name, object);
  const result = run(given, rule, object, reads);
  const output = 'output' in result ? result.output : null;
  const text = output && canonicalJson(output);
  const outputDigest = text && digestOf(text);
  const waitMs =
    'output' in result ? result.requeueAfterMs : result.reason === 'timed-out' ? RETRY_TIMED_OUT_MS : null;
  return {
    epoch: epochOf(view),
    rule: rule.name,
    ruleVersion: rule.version,
    target: targetOf(object),
    ...('output' in result
      ? { action: 'none', reason: 'reconciled', detail: describeOutput(result) }
      : { action: 'hold', reason: result.reason, detail: clip(redactText(result.detail)) }),
    reads: reads.made,
    objectDigest: digestOfTrigger(view, object.uid, output),
    readsDigest: digestOfAnswers(view, reads.made),
    outputDigest,
    output: outputDigest === reconciliationOf(view, object.uid, rule.name)?.outputDigest ? null : text,
    wakeAt: waitMs === null ? null : plus(time, waitMs),
  };
}

function run(
  { view, time, codeFor }: Reconciling,
  rule: GenerateRule,
  object: Row<'objects'>,
  reads: Reads,
): CheckedOutput | Omit<ReconcileFailure, 'type'> {
  const code = codeFor(rule);
  if (!code) {
    const detail =
      'The planner does not have the code that the watcher has. Give both the same --controller.';
    return { reason: 'other-code', detail };
  }
  const invocation = code.reconcile(() => reads.argumentsAt(time));
  if (reads.unreadable) return { reason: 'unreadable', detail: `reconcile cannot run. ${reads.unreadable}` };
  if (invocation.type === 'failed') return invocation;
  const redactedFields = rowOf(view, 'cluster', WHOLE)?.redactedFields ?? [];
  const checked = checkOutput(invocation.json, { spec: code.spec, triggerKind: object.kind, redactedFields });
  return typeof checked === 'string'
    ? { reason: 'invalid', detail: `What reconcile returned is not valid. ${checked}` }
    : checked;
}

function describeOutput({ output }: CheckedOutput): string {
  const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`;
  const [objects, resources] = [output.objects.length, Object.keys(output.resources).length];
  return `reconcile returned ${counted(objects, 'object')}, ${counted(resources, 'resource')} and ${output.status ? 'a' : 'no'} status.`;
}

function retract(
  view: View,
  object: Row<'objects'>,
  { rule, ruleVersion }: Row<'reconciliations'>,
): ReconcileVerdict {
  return {
    epoch: epochOf(view),
    rule,
    ruleVersion,
    target: targetOf(object),
    action: 'none',
    reason: 'unmatched',
    detail: 'The controller no longer runs on it.',
    reads: [],
    objectDigest: '',
    readsDigest: '',
    outputDigest: null,
    output: null,
    wakeAt: null,
  };
}
