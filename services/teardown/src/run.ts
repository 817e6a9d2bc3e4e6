import { closeAbandoned, openAttempts, presenceOf } from '@sexton/engine';
import { elapsedMs, plus, SEND_WITHIN_MS, type TeardownResult } from '@sexton/model';
import { DeadWebhooks } from './dead-webhooks.ts';
import type { RunPorts } from './delete-step.ts';
import { type Ending, endingsOfRun } from './endings.ts';
import type { Preparation } from './prepare.ts';
import { type Mandate, recordPlan } from './record.ts';
import { isInTheWay, type Tracked } from './tracked.ts';
import { type Progress, Wave } from './wave.ts';

/** For the last look at what is left, once the run has been stopped. */
const LAST_LOOK_MS = 3000;

export interface Report {
  /** Of its record. */
  readonly position: number;
  readonly result: TeardownResult;
  readonly endings: readonly Ending[];
}

export interface RunOptions extends Mandate {
  readonly timeoutMs: number;
  onProgress(progress: Progress): void;
}

/** Carries out a plan, a wave at a time. When the signal aborts, it sees the requests in flight through and stops. */
export async function runTeardown(
  given: Omit<RunPorts, 'probe'>,
  preparation: Preparation,
  { timeoutMs, onProgress, ...mandate }: RunOptions,
  interruption: AbortSignal,
): Promise<Report> {
  const ports = { ...given, probe: preparation.probe };
  const { store } = ports;
  const { plan, survey, listedAt, probeResults, probe } = preparation;
  // The lease tells a planner that this process's open attempts may yet get their outcomes.
  const presence = await store.lease(presenceOf(store.writer.process));
  const deadline = abortingAfter(ports, timeoutMs, interruption);
  try {
    if (preparation.resumes) await closeAttemptsOfEarlierRun(ports, deadline.signal);
    const position = await store.append((log) => recordPlan(log, preparation, mandate));
    const parts = {
      ports,
      teardown: position,
      skipLists: survey.protection.skipLists,
      listedAt,
      deadWebhooks: new DeadWebhooks(plan.steps, probeResults, probe),
      onProgress,
    };
    const tracked: Tracked[] = [];
    let result: TeardownResult = 'done';
    for (let index = 0; result === 'done' && plan.steps.some(({ wave }) => wave === index); index += 1) {
      const taken = new Set(tracked.flatMap(({ object, isDependent }) => (isDependent ? [] : object.uid)));
      const steps = plan.steps.filter(({ wave, uid }) => wave === index && !taken.has(uid ?? ''));
      if (steps.length === 0) continue;
      const wave = new Wave(parts, index, steps);
      await wave.run(deadline.signal);
      if (deadline.signal.aborted) {
        const lastLook = abortingAfter(ports, LAST_LOOK_MS);
        await wave.poll(lastLook.signal).finally(() => lastLook.abort());
      }
      for (const each of wave.tracked) tracked.push(each);
      const stoppedBy = interruption.aborted ? 'interrupted' : 'timed-out';
      if (wave.tracked.some(isInTheWay))
        result = wave.isPaused ? 'paused' : deadline.signal.aborted ? stoppedBy : 'failed';
    }
    return await store.append((log) => {
      const endings = endingsOfRun(log.view, plan, tracked);
      const outcomes = endings.flatMap(({ uid, outcome, reason, detail }) =>
        uid === null ? [] : { uid, outcome, reason, detail },
      );
      log.add({ type: 'teardown-ended', teardown: position, result, outcomes });
      return { position, result, endings };
    });
  } finally {
    deadline.abort();
    await presence?.release();
  }
}

/** What a killed run was about to send may be on its way, and must land or lapse before its objects are judged. */
async function closeAttemptsOfEarlierRun({ store, clock }: RunPorts, signal: AbortSignal): Promise<void> {
  const open = (await store.read(openAttempts)).filter(
    (attempt) => 'teardown' in attempt && attempt.teardown !== null,
  );
  const last = open
    .map(({ at }) => at)
    .sort()
    .at(-1);
  if (!last) return;
  await clock.sleep(elapsedMs(clock.now(), plus(last, SEND_WITHIN_MS + 100)), signal);
  await closeAbandoned(store, store, open, clock.now());
}

function abortingAfter({ clock }: RunPorts, durationMs: number, sooner?: AbortSignal): AbortController {
  const controller = new AbortController();
  void clock
    .sleep(durationMs, sooner ? AbortSignal.any([sooner, controller.signal]) : controller.signal)
    .then(() => controller.abort());
  return controller;
}
