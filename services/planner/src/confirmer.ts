import { decide } from '@sexton/controllers';
import {
  IdleBackoff,
  type ReadPorts,
  type Runtime,
  readLive,
  recordRead,
  type Snapshot,
  type TaskGroup,
  type Term,
  Wakeup,
} from '@sexton/engine';
import { addressOf, type BackoffPolicy, backoffMs, type Instant, type ObjectName, plus } from '@sexton/model';
import { rowOf } from '@sexton/state';

const MAX_READS_IN_FLIGHT = 32;
const CANDIDATES_PER_ROUND = 200;
const POLL_MS = 1000;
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
  readonly idleBackoff: IdleBackoff;
  readonly #ports: ReadPorts;
  readonly #term: Term;
  readonly #runtime: Runtime;
  readonly #wakeup: Wakeup;
  readonly #inFlight = new Map<string, { done: boolean }>();
  readonly #failing = new Map<string, { readonly failures: number; readonly retryAt: Instant }>();
  /** Held verdicts are walked round and round, so that none starves behind others that keep failing. */
  #heldAfter = 0;

  constructor(ports: ReadPorts, term: Term, runtime: Runtime) {
    this.idleBackoff = new IdleBackoff(ports.clock);
    this.#ports = ports;
    this.#term = term;
    this.#runtime = runtime;
    this.#wakeup = new Wakeup(runtime.clock);
  }

  nudge(): void {
    this.idleBackoff.reset();
    this.#wakeup.notify();
  }

  async run(tasks: TaskGroup): Promise<void> {
    for (const { signal } = tasks; !signal.aborted; await this.#wakeup.wait(POLL_MS, signal)) {
      // Only a snapshot taken after a read has landed can tell whether another is needed.
      for (const [address, { done }] of this.#inFlight) if (done) this.#inFlight.delete(address);
      const forgetBefore = plus(this.#runtime.clock.now(), -FORGET_AFTER_MS);
      for (const [address, { retryAt }] of this.#failing)
        if (retryAt < forgetBefore) this.#failing.delete(address);
      if (this.#inFlight.size > MAX_READS_IN_FLIGHT / 2 || !this.idleBackoff.isPollDue()) continue;

      for (const candidate of await this.#ports.store.read((snapshot) => this.#candidates(snapshot))) {
        const read = { done: false };
        this.#inFlight.set(addressOf(candidate.trigger), read);
        tasks.spawn(async () => {
          await this.#confirm(candidate, signal);
          read.done = true;
          this.nudge();
        });
      }
    }
  }

  async #candidates(snapshot: Snapshot): Promise<Candidate[]> {
    const now = this.#runtime.clock.now();
    const page = { orderBy: 'decision', limit: CANDIDATES_PER_ROUND } as const;
    const waiting = await snapshot.select('verdicts', {
      where: { needsRead: true, action: 'wait' },
      ...page,
    });
    const held = await snapshot.select('verdicts', {
      where: { needsRead: true, action: 'hold', decision: { above: this.#heldAfter } },
      ...page,
    });
    if (waiting.length + held.length + this.#heldAfter === 0) this.idleBackoff.foundNothing();
    this.#heldAfter = held.length < CANDIDATES_PER_ROUND ? 0 : (held.at(-1)?.decision ?? 0);

    const due = held.filter(
      ({ triggerAddress }) => (this.#failing.get(triggerAddress ?? '')?.retryAt ?? now) <= now,
    );
    const oneEach = new Map([...waiting, ...due].reverse().map((row) => [row.triggerAddress ?? '', row]));
    const rows = [...oneEach].filter(([address]) => !this.#inFlight.has(address)).reverse();
    const candidates = await snapshot.evaluate((view) =>
      rows.flatMap(([address, { uid, rule, action }]) => {
        // The row may be older than a read that has already answered it.
        const verdict = decide(view, uid, now).find((each) => each.rule === rule);
        if (!verdict?.needsRead || !verdict.link || verdict.action !== action) return [];
        const recordedFailure = action === 'hold' ? (rowOf(view, 'reads', address)?.failure ?? null) : null;
        return { trigger: verdict.link.trigger, recordedFailure };
      }),
    );
    return candidates.slice(0, MAX_READS_IN_FLIGHT - this.#inFlight.size);
  }

  async #confirm({ trigger, recordedFailure }: Candidate, signal: AbortSignal): Promise<void> {
    const read = await readLive(this.#ports, trigger, signal);
    if (!read) return;
    const address = addressOf(trigger);
    if (read.reply.type === 'failed') {
      const failures = (this.#failing.get(address)?.failures ?? 0) + 1;
      const waitMs = backoffMs(RETRY, failures, this.#runtime.random(), read.reply.retryAfterMs);
      this.#failing.set(address, { failures, retryAt: plus(this.#runtime.clock.now(), waitMs) });
      const fields = { kind: trigger.kind, reason: read.reply.reason, cause: read.reply.message };
      this.#runtime.logger.warn(fields, 'A confirming read failed, so its downstreams are held.');
      if (read.reply.reason === recordedFailure) return;
    } else {
      this.#failing.delete(address);
    }
    await this.#term.append((log) => recordRead(log, read));
  }
}
