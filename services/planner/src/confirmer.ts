import {
  type LiveRead,
  type PlannerContext,
  readLive,
  recordRead,
  type Snapshot,
  TaskGroup,
} from '@sexton/engine';
import { addressOf, type BackoffPolicy, backoffMs, type Instant, type ObjectName, plus } from '@sexton/model';
import { rowOf } from '@sexton/state';
import pLimit from 'p-limit';
import type { AwaitingVerdicts } from './awaiting-verdicts.ts';

const MAX_READS_IN_FLIGHT = 32;
/** The planner's next step waits this long for the reads that the last one asked for. */
const STEP_WAITS_MS = 1000;
const RETRY: BackoffPolicy = { firstMs: 1000, capMs: 20_000 };
/** A trigger that nothing has asked about for this long is forgotten. */
const FORGET_AFTER_MS = 600_000;

interface Candidate {
  readonly trigger: ObjectName;
  /** The failure that the log already shows, if it is on that alone that verdicts wait. */
  readonly recordedFailure: string | null;
}

interface Confirmation {
  readonly answered: Promise<unknown>;
  readonly recorded: Promise<void>;
  done: boolean;
}

/** Makes the live reads that verdicts wait for: one for each trigger, however many downstreams it has. */
export class Confirmer {
  readonly #context: PlannerContext;
  readonly #awaiting: AwaitingVerdicts;
  readonly #tasks: TaskGroup;
  readonly #stepSlots = pLimit(MAX_READS_IN_FLIGHT);
  readonly #inFlight = new Map<string, Confirmation>();
  readonly #failing = new Map<string, { readonly failures: number; readonly retryAt: Instant }>();

  constructor(context: PlannerContext, awaiting: AwaitingVerdicts, tasks: TaskGroup) {
    this.#context = context;
    this.#awaiting = awaiting;
    this.#tasks = tasks;
  }

  /**
   * Reads triggers that no recorded verdict waits for yet. When the time is up, a read that has begun
   * goes on in the background, and the others are left until their verdicts have been recorded.
   */
  async confirmNow(triggers: readonly ObjectName[]): Promise<void> {
    const waiting = new TaskGroup(this.#tasks.signal);
    const confirm = async (trigger: ObjectName): Promise<void> => {
      const confirmation = await this.#stepSlots(async () => {
        const known = this.#inFlight.get(addressOf(trigger));
        if (known && !known.done) return known;
        if (waiting.signal.aborted || !this.#isDue(addressOf(trigger))) return undefined;
        const started = this.#start({ trigger, recordedFailure: null }, true);
        await started.answered;
        return started;
      });
      await confirmation?.recorded;
    };
    const timeUp = this.#context.clock.sleep(STEP_WAITS_MS, waiting.signal);
    await Promise.race([Promise.allSettled(triggers.map(confirm)), timeUp]);
    waiting.stop();
  }

  async run(): Promise<void> {
    const [{ store, clock }, awaiting] = [this.#context, this.#awaiting];
    for (const { signal } = this.#tasks; !signal.aborted; await awaiting.wait(signal)) {
      // Only a snapshot taken after a read has landed can tell whether another is needed.
      for (const [address, { done }] of this.#inFlight) if (done) this.#inFlight.delete(address);
      const forgetBefore = plus(clock.now(), -FORGET_AFTER_MS);
      for (const [address, { retryAt }] of this.#failing)
        if (retryAt < forgetBefore) this.#failing.delete(address);
      if (this.#inFlight.size > MAX_READS_IN_FLIGHT / 2 || !awaiting.idleBackoff.isPollDue()) continue;

      for (const candidate of await store.read((snapshot) => this.#candidates(snapshot))) {
        if (this.#inFlight.has(addressOf(candidate.trigger))) continue;
        const { recorded } = this.#start(candidate, false);
        this.#tasks.spawn(() => recorded.then(() => awaiting.notify()));
      }
    }
  }

  #start(candidate: Candidate, isUrgent: boolean): Confirmation {
    const answered = readLive(this.#context, candidate.trigger, this.#tasks.signal, { isUrgent });
    const recorded = answered.then(async (read) => {
      if (read) await this.#record(candidate, read);
      confirmation.done = true;
    });
    const confirmation = { answered, recorded, done: false };
    this.#inFlight.set(addressOf(candidate.trigger), confirmation);
    this.#tasks.spawn(() => recorded);
    return confirmation;
  }

  #isDue(address: string): boolean {
    const retryAt = this.#failing.get(address)?.retryAt;
    return !retryAt || retryAt <= this.#context.clock.now();
  }

  async #candidates(snapshot: Snapshot): Promise<Candidate[]> {
    const [now, awaiting] = [this.#context.clock.now(), this.#awaiting];
    const isFromStart = awaiting.isAtFirstHeld;
    const [waiting, held] = [await awaiting.rows(snapshot, 'wait'), await awaiting.rows(snapshot, 'hold')];
    if (isFromStart && waiting.length + held.length === 0) awaiting.idleBackoff.foundNothing();

    const due = held.filter(({ triggerAddress }) => this.#isDue(triggerAddress ?? ''));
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
    return candidates.slice(0, Math.max(0, MAX_READS_IN_FLIGHT - this.#inFlight.size));
  }

  async #record({ trigger, recordedFailure }: Candidate, read: LiveRead): Promise<void> {
    const { term, clock, random, logger } = this.#context;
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
