import { ATTEMPT_OPEN, type ClosedGate } from '@sexton/guards';
import {
  type Attempt,
  describePause,
  EXTERNAL_RESOURCE_INFO,
  type Instant,
  isToAct,
  type KindInfo,
  plus,
  type VerdictOf,
} from '@sexton/model';
import { attemptIn, epochOf, rowOf, type View, WHOLE } from '@sexton/state';
import type { Controller, Read } from '../controller.ts';
import { toAttempt, toDecision } from '../entries.ts';
import type { Appender } from '../ports/store.ts';
import { recordCallBegun } from './record-call.ts';
import type { TargetReader } from './target-reader.ts';

/** An attempt that is in the log, and so may be sent. */
export interface Admitted {
  readonly type: 'admitted';
  readonly position: number;
  readonly at: Instant;
  readonly attempt: Attempt;
  readonly info: KindInfo;
  readonly epoch: number;
  /** A read that it rests on, and that will soon be too old for others. Looking for it costs a second check of the gate, so a batch does that once. */
  readonly lapsing: Read | undefined;
}

export type Admission =
  | Admitted
  | { readonly type: 'nothing-to-do' }
  | { readonly type: 'held'; readonly verdict: VerdictOf }
  | {
      readonly type: 'gated';
      readonly gate: ClosedGate;
      readonly verdict: VerdictOf;
      readonly read?: Read | undefined;
    };

/** Long enough to list every kind of a large cluster. */
const RENEW_AHEAD_MS = 10_000;

const NOTHING_TO_DO: Admission = { type: 'nothing-to-do' };

/**
 * The only way to an attempt. It decides again at the head of the log, under its lock, so that
 * whatever has been recorded since the job was made counts before any request is sent.
 */
export function admit(
  log: Appender,
  controller: Controller,
  subject: unknown,
  kindOf: TargetReader['kindOf'],
  { findsLapsing = false } = {},
): Admission {
  const { view, now } = log;
  const { planning, version } = controller;
  if (planning && !planning.isOwed(view, subject)) return NOTHING_TO_DO;
  const decide = (): VerdictOf[] => controller.decide(view, subject, now, version);
  const record = (verdict: VerdictOf): number => log.add(toDecision(controller, verdict, log.position, now));

  const first = decide();
  const changed = first.filter((verdict) =>
    planning ? planning.isChanged(view, verdict) : !isToAct(verdict),
  );
  for (const verdict of changed) record(verdict);
  // A decision that was just recorded can have put its rule over budget.
  const verdicts = planning && changed.length > 0 ? decide() : first;
  const verdict = verdicts.find(isToAct);
  if (!verdict) {
    const held = verdicts.find(({ action }) => action === 'hold');
    return held ? { type: 'held', verdict: held } : NOTHING_TO_DO;
  }

  const request = controller.requestFor(view, verdict, version);
  const gate = closedGateFor(controller, view, verdict, request, now, version);
  if (gate) return { type: 'gated', gate, verdict, read: controller.readFor?.(view, verdict, gate) };
  const info = request?.effect === 'call' ? EXTERNAL_RESOURCE_INFO : kindOf(view, verdict.target.kind);
  if (!request || !info) return NOTHING_TO_DO;
  const laterGate = findsLapsing && controller.gate?.(view, verdict, plus(now, RENEW_AHEAD_MS), version);
  const lapsing = laterGate ? controller.readFor?.(view, verdict, laterGate) : undefined;

  // A newer version or a newer read is never swapped into the old decision. It gets its own.
  const attempt = toAttempt(controller, request, planning?.decisionFor(view, verdict) ?? record(verdict));
  const position = log.add(attempt);
  if (attempt.effect === 'call') recordCallBegun(log, attempt);
  return { type: 'admitted', position, at: now, attempt, info, epoch: epochOf(view), lapsing };
}

/** The controller's own gate, and those that hold for every controller. Replay checks each attempt against this. */
export function closedGateFor(
  controller: Controller,
  view: View,
  verdict: VerdictOf,
  request: Pick<Attempt, 'uid' | 'slot'> | null,
  time: Instant,
  version: number,
): ClosedGate | null {
  if (request && attemptIn(view, request.uid, request.slot)?.result === null) return ATTEMPT_OPEN;
  const gate = controller.gate?.(view, verdict, time, version);
  if (gate) return gate;
  const pause = controller.runsWhilePaused ? undefined : rowOf(view, 'pauses', WHOLE);
  return pause ? { reason: 'paused', detail: describePause(pause) } : null;
}
