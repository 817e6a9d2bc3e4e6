import { type PlannerContext, readLive, recordRead, type Snapshot, type TaskGroup } from '@sexton/engine';
import { addressOf, type BackoffPolicy, backoffMs, type Instant, type ObjectName, plus } from '@sexton/model';
import { rowOf } from '@sexton/state';
import type { AwaitingVerdicts } from './awaiting-verdicts.ts';

const MAX_READS_IN_FLIGHT = 32;
const RETRY: BackoffPolicy = { firstMs: 1000, capMs: 20_000 };
/** A trigger that nothing has asked about for this long is forgotten. */
const FORGET_AFTER_MS = 600_000;

interface Candidate {
  readonly trigger: ObjectName;
  /** The failure that the log already shows, if it is on that alone that verdicts wait. */
  readonly recordedFailure: string | null;
}

/** Makes the live reads that verdicts wait for: one for each trigger, however many downstreams it has. */
export class Confirmer {
  readonly #context: PlannerContext;
  readonly #awaiting: AwaitingVerdicts;
  readonly #inFlight = new Map<string, { done: boolean }>();
  readonly #failing = new Map<string, { readonly failures: number; readonly retryAt: Instant }>();

  constructor(context: PlannerContext, awaiting: AwaitingVerdicts) {
    this.#context = context;
    this.#awaiting = awaiting;
  }

  async run(tasks: TaskGroup): Promise<void> {
    const [{ store, clock }, awaiting] = [this.#context, this.#awaiting];
    for (const { signal } = tasks; !signal.aborted; await awaiting.wait(signal)) {
      // Only a snapshot taken after a read has landed can tell whether another is needed.
      for (const [address, { done }] of this.#inFlight) if (done) this.#inFlight.delete(address);
      const forgetBefore = plus(clock.now(), -FORGET_AFTER_MS);
      for (const [address, { retryAt }] of this.#failing)
        if (retryAt < forgetBefore) this.#failing.delete(address);
      if (this.#inFlight.size > MAX_READS_IN_FLIGHT / 2 || !awaiting.idleBackoff.isPollDue()) continue;

      for (const candidate of await store.read((snapshot) => this.#candidates(snapshot))) {
        const read = { done: false };
        this.#inFlight.set(addressOf(candidate.trigger), read);
        tasks.spawn(async () => {
          await this.#confirm(candidate, signal);
          read.done = true;
          awaiting.notify();
        });
      }
    }
  }

  async #candidates(snapshot: Snapshot): Promise<Candidate[]> {
    const [now, awaiting] = [this.#context.clock.now(), this.#awaiting];
    const isFromStart = awaiting.isAtFirstHeld;
    const [waiting, held] = [await awaiting.rows(snapshot, 'wait'), await awaiting.rows(snapshot, 'hold')];
    if (isFromStart && waiting.length + held.length === 0) awaiting.idleBackoff.foundNothing();

    const due = held.filter(
      ({ triggerAddress }) => (this.#failing.get(triggerAddress ?? '')?.retryAt ?? now) <= now,
    );
    const oneEach = new Map([...waiting, ...due].reverse().map((row) => [row.triggerAddress ?? '', row]));
    const rows = [...oneEach].filter(([address]) => !this.#inFlight.has(address)).reverse();
    const candidates = await snapshot.evaluate((view) =>
      rows.flatMap(([address, row]) => {
        const verdict = awaiting.stillAwaiting(view, row, now);
        if (!verdict?.link) return [];
        const recordedFailure =
          row.action === 'hold' ? (rowOf(view, 'reads', address)?.failure ?? null) : null;
        return { trigger: verdict.link.trigger, recordedFailure };
      }),
    );
    return candidates.slice(0, MAX_READS_IN_FLIGHT - this.#inFlight.size);
  }

  async #confirm({ trigger, recordedFailure }: Candidate, signal: AbortSignal): Promise<void> {
    const { term, clock, random, logger } = this.#context;
    const read = await readLive(this.#context, trigger, signal);
    if (!read) return;
    const address = addressOf(trigger);
    if (read.reply.type === 'failed') {
      const failures = (this.#failing.get(address)?.failures ?? 0) + 1;
      const waitMs = backoffMs(RETRY, failures, random(), read.reply.retryAfterMs);
      this.#failing.set(address, { failures, retryAt: plus(clock.now(), waitMs) });
      const fields = { kind: trigger.kind, reason: read.reply.reason, cause: read.reply.message };
      logger.warn(fields, 'A confirming read failed, so its downstreams are held.');
      if (read.reply.reason === recordedFailure) return;
    } else {
      this.#failing.delete(address);
    }
    await term.append((log) => recordRead(log, read));
  }
}
