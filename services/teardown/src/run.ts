import { runCommand } from '@sexton/engine';
import type { TeardownResult } from '@sexton/model';
import { DeadWebhooks } from './dead-webhooks.ts';
import { type Ending, endingsOfRun } from './endings.ts';
import type { Preparation } from './prepare.ts';
import { type Invocation, recordPlan } from './record.ts';
import { isInTheWay, type Tracked } from './tracked.ts';
import { type Progress, type RunPorts, Wave } from './wave.ts';

/** For the last look at what is left, once the run has been stopped. */
const LAST_LOOK_MS = 3000;

export interface Report {
  /** The position of the teardown's record. */
  readonly position: number;
  readonly result: TeardownResult;
  readonly endings: readonly Ending[];
}

export interface RunOptions extends Invocation {
  readonly timeoutMs: number;
  onProgress(progress: Progress): void;
}

/** Carries out a plan, a wave at a time. When the signal aborts, it sees the requests in flight through and stops. */
export function runTeardown(
  given: Omit<RunPorts, 'probe'>,
  preparation: Preparation,
  { timeoutMs, onProgress, ...invocation }: RunOptions,
  interruption: AbortSignal,
): Promise<Report> {
  const ports = { ...given, probe: preparation.probe };
  const { store } = ports;
  const { plan, planInput, listedAt, probeResults, probe } = preparation;
  const deadline = abortingAfter(ports, timeoutMs, interruption);
  return runCommand(ports.executor, deadline.signal, async () => {
    const position = await store.append((log) => recordPlan(log, preparation, invocation));
    const parts = {
      ports,
      teardown: position,
      skipLists: planInput.protection.skipLists,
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
    return store.append((log) => {
      const endings = endingsOfRun(log.view, plan, tracked);
      const outcomes = endings.flatMap(({ uid, outcome, reason, detail }) =>
        uid === null ? [] : { uid, outcome, reason, detail },
      );
      log.add({ type: 'teardown-ended', teardown: position, result, outcomes });
      return { position, result, endings };
    });
  }).finally(() => deadline.abort());
}

function abortingAfter({ clock }: RunPorts, durationMs: number, sooner?: AbortSignal): AbortController {
  const controller = new AbortController();
  void clock
    .sleep(durationMs, sooner ? AbortSignal.any([sooner, controller.signal]) : controller.signal)
    .then(() => controller.abort());
  return controller;
}
