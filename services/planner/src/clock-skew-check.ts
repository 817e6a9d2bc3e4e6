import { type PlannerContext, Wakeup } from '@sexton/engine';
import { describeOffset } from '@sexton/guards';
import { elapsedMs, type Instant, isSkewed, whenOf } from '@sexton/model';
import { isActive, rowOf, WHOLE } from '@sexton/state';

const CHECK_INTERVAL_MS = 10_000;
/** The server gives whole seconds. */
const RESOLUTION_MS = 1000;

/** Compares the planner's clock with the API server's, for as long as some rule goes by the time. */
export class ClockSkewCheck {
  readonly #context: PlannerContext;
  readonly #wakeup: Wakeup;
  #isAwaited = false;

  constructor(context: PlannerContext) {
    this.#context = context;
    this.#wakeup = new Wakeup(context.clock);
  }

  /** An expiry waits for a comparison. Any other is recorded only if it changes the answer. */
  demand(): void {
    this.#isAwaited = true;
    this.#wakeup.notify();
  }

  async run(signal: AbortSignal, onRecorded: () => void): Promise<void> {
    const { store, term, cluster, clock, logger } = this.#context;
    for (; !signal.aborted; await this.#wakeup.wait(CHECK_INTERVAL_MS, signal)) {
      const isAwaited = this.#isAwaited;
      this.#isAwaited = false;
      const rules = await store.read((snapshot) => snapshot.select('rules'));
      if (!rules.filter(isActive).some(({ spec }) => whenOf(spec).expired)) continue;

      const askedAt = clock.now();
      const reply = await cluster.time(signal);
      if (reply.type === 'failed') {
        if (!signal.aborted)
          logger.warn(
            { reason: reply.reason, cause: reply.message },
            "Cannot read the API server's clock, so nothing expires.",
          );
        continue;
      }
      const offsetMs = leastOffsetMs(askedAt, reply.at, clock.now());
      if (isSkewed(offsetMs))
        logger.warn({ offsetMs, cause: describeOffset(offsetMs) }, 'The clocks differ, so nothing expires.');
      await term.append((log) => {
        const wasSkewed = isSkewed(rowOf(log.view, 'clocks', WHOLE)?.offsetMs ?? 0);
        if (isAwaited || wasSkewed !== isSkewed(offsetMs)) log.add({ type: 'clock', askedAt, offsetMs });
      });
      if (isAwaited) onRecorded();
    }
  }
}

/** The server read its clock some time between the question and the answer. A slow reply is no skew. */
function leastOffsetMs(askedAt: Instant, serverAt: Instant, answeredAt: Instant): number {
  return (
    Math.max(0, elapsedMs(serverAt, askedAt) - RESOLUTION_MS) + Math.min(0, elapsedMs(serverAt, answeredAt))
  );
}
