import {
  CONTENDED,
  type DeleteReply,
  type LiveRead,
  listLive,
  MAX_ROUNDS,
  type ReadPorts,
  readLive,
  recordLists,
  recordOutcome,
  recordRead,
  recordReread,
} from '@sexton/engine';
import type { ListScope } from '@sexton/guards';
import {
  addressOf,
  describeObject,
  elapsedMs,
  type ObjectName,
  SEND_WITHIN_MS,
  type Target,
} from '@sexton/model';
import { type Admitted, admit, requireKnownDecider } from './admit.ts';
import { DecisionReader } from './decision-reader.ts';
import { appendPatiently, type JobPorts } from './job-ports.ts';
import { runWriteJob } from './write-job.ts';

/** Carries out jobs: attempt in the log, then the request, then its outcome in the log. */
export class Executor {
  readonly #ports: JobPorts;
  readonly #readPorts: ReadPorts;
  /** Aborts when no new attempt may start. One that has started is always seen through. */
  readonly #signal: AbortSignal;
  readonly #decisions: DecisionReader;
  readonly #renewals = new Map<string, Promise<void>>();

  constructor(ports: JobPorts, signal: AbortSignal) {
    this.#ports = ports;
    this.#readPorts = { ...ports, clock: ports.runtime.clock };
    this.#signal = signal;
    this.#decisions = new DecisionReader(ports.store);
  }

  async execute(position: number): Promise<void> {
    const entry = await this.#decisions.entryAt(position);
    if (entry?.type !== 'decision' && entry?.type !== 'write-decision') return;
    requireKnownDecider(entry.decider);
    await (entry.type === 'decision'
      ? this.#delete(entry.target)
      : runWriteJob(this.#ports, entry, this.#signal));
  }

  async #delete(target: Target): Promise<void> {
    const { store, rateLimiter } = this.#ports;
    let needsReread = false;
    for (let round = 1; round <= MAX_ROUNDS; round += 1) {
      // The turn for the DELETE comes first, so that no wait falls between a read and its use.
      if (!(await rateLimiter.turn(this.#signal))) return;
      const reread: LiveRead | null = needsReread
        ? await readLive(this.#readPorts, target, this.#signal)
        : null;
      if (this.#signal.aborted) return;
      const admission = await store.append((log) => {
        if (reread) recordReread(log, target, reread);
        return admit(log, target.uid);
      });
      if (admission.type === 'nothing-owed') return;
      needsReread = admission.type === 'reread-first' || admission.type === 'admitted';
      if (admission.type === 'read-first') await this.#renewRead(admission.trigger);
      if (admission.type === 'list-first') await this.#renewLists(admission.scopes);
      if (
        admission.type === 'admitted' &&
        (await this.#attempt(admission, round === MAX_ROUNDS)).type !== 'conflict'
      )
        return;
    }
  }

  async #attempt(admitted: Admitted, isLast: boolean): Promise<DeleteReply> {
    const { cluster, rateLimiter, runtime } = this.#ports;
    const { info, target, propagation, rule, at } = admitted;
    // What is left of the deadline: a process that stalled after its commit must not send late.
    const sendWithinMs = SEND_WITHIN_MS - elapsedMs(at, runtime.clock.now());
    const answer = await cluster.delete(info, target, propagation, sendWithinMs);
    const reply = answer.type === 'conflict' && isLast ? CONTENDED : answer;
    if (reply.type === 'failed') rateLimiter.slowDownAfter(reply);
    const random = runtime.random();
    await appendPatiently(
      this.#ports,
      (log) => recordOutcome(log, admitted.attempt, target, reply, random),
      this.#signal,
    );

    const fields = { object: describeObject(target), uid: target.uid, rule, attempt: admitted.attempt };
    if (reply.type === 'failed')
      runtime.logger.warn({ ...fields, reason: reply.reason }, 'A delete failed, and will be tried again.');
    else runtime.logger.info({ ...fields, outcome: reply.type }, 'A delete was answered.');
    return reply;
  }

  #renewRead(trigger: ObjectName): Promise<void> {
    return this.#shared(addressOf(trigger), async () => {
      const read = await readLive(this.#readPorts, trigger, this.#signal);
      if (read) await this.#ports.store.append((log) => recordRead(log, read));
    });
  }

  #renewLists(scopes: readonly ListScope[]): Promise<void> {
    return this.#shared(JSON.stringify(scopes), async () => {
      for await (const lists of listLive(this.#readPorts, scopes, this.#signal))
        await this.#ports.store.append((log) => recordLists(log, lists));
    });
  }

  /** Jobs that need the same evidence renewed share one request for it. */
  #shared(key: string, renew: () => Promise<void>): Promise<void> {
    const renewal = this.#renewals.get(key) ?? renew().finally(() => this.#renewals.delete(key));
    this.#renewals.set(key, renewal);
    return renewal;
  }
}
