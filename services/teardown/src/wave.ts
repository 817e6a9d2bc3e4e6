import {
  areListsStale,
  holdsOn,
  objectsOfWave,
  remainingBefore,
  teardownController,
} from '@sexton/controllers';
import {
  type Appender,
  type ClusterPorts,
  closeAttemptsInTheWay,
  type Execution,
  type Executor,
  type Store,
} from '@sexton/engine';
import { isContainer } from '@sexton/guards';
import {
  addressOf,
  type BackoffPolicy,
  backoffMs,
  batchesOf,
  COMMAND_BACKOFF,
  DEAD_WEBHOOK,
  DECIDER_VERSION,
  describeObject,
  type EntryOf,
  elapsedMs,
  type Failure,
  type Instant,
  isFailure,
  MAX_READ_AGE_MS,
  Problem,
  plus,
  type Step,
} from '@sexton/model';
import pLimit from 'p-limit';
import { type DeadWebhooks, uncallableWebhookIn } from './dead-webhooks.ts';
import { listAffected } from './list-affected.ts';
import type { Probe } from './probe.ts';
import { readerOf, recordProbeResult } from './record.ts';
import { isAwaited, obstaclesIn, type Tracked, track } from './tracked.ts';

const POLL: BackoffPolicy = { firstMs: 50, capMs: 1000 };
/** The attempts of a batch share a commit, and commits are most of what a wave costs. */
const BATCH_SIZE = 50;
/** Some batches' commits overlap with the others' requests. A slow server gets no more until it has answered. */
const CONCURRENT_BATCHES = 5;
/** A grant that was just made takes a moment. After that, asking again will not help. */
const MAX_REFUSALS = 3;
/** After this long, a finalizer that has not gone is a reason to look for a webhook that blocks its removal. */
const SLOW_FINALIZER_MS = 5000;

export interface RunPorts extends ClusterPorts {
  readonly store: Store;
  readonly executor: Executor;
  readonly probe: Probe;
  readonly random: () => number;
}

export interface Progress {
  readonly stage: number;
  readonly wave: number;
  readonly tracked: readonly Tracked[];
}

export interface WaveParts {
  readonly ports: RunPorts;
  readonly teardown: number;
  readonly skipLists: readonly string[];
  /** When the plan's lists were made. Those made since were around other waves' objects. */
  readonly listedAt: Instant;
  readonly deadWebhooks: DeadWebhooks;
  onProgress(progress: Progress): void;
}

/** Objects that can go at once. It deletes them, and waits until they are really gone. */
export class Wave {
  readonly tracked: Tracked[];
  readonly #parts: WaveParts;
  readonly #place: Omit<Progress, 'tracked'>;
  #isBegun = false;

  constructor(parts: WaveParts, wave: number, steps: readonly Step[]) {
    this.#parts = parts;
    this.#place = { stage: steps[0]?.stage ?? 0, wave };
    this.tracked = steps.flatMap(track);
  }

  get isPaused(): boolean {
    return this.tracked.some(({ problem }) => problem?.reason === 'paused');
  }

  async run(signal: AbortSignal): Promise<void> {
    const { clock, random } = this.#parts.ports;
    const begunAt = clock.now();
    for (let polls = 1; !signal.aborted; polls += 1) {
      this.#report();
      const due = this.tracked.filter(({ state, retryAt }) => state === 'due' && retryAt <= clock.now());
      if (due.length > 0 && (await this.#beginOrRelist(signal))) await this.#delete(due, signal);
      await this.poll(signal);
      if (this.isPaused || !this.tracked.some(isAwaited)) break;
      await this.#pullInDeadWebhooks(elapsedMs(begunAt, clock.now()) >= SLOW_FINALIZER_MS, signal);
      await clock.sleep(backoffMs(POLL, polls, random()), signal);
    }
    this.#report();
  }

  /** An object counts as gone only once a read shows it, whatever the reply to its deletion said. */
  async poll(signal: AbortSignal): Promise<void> {
    const { store, probe } = this.#parts.ports;
    const awaited = this.tracked.filter((each) => isAwaited(each) && each.owner?.state !== 'due');
    const probeResults = await probe.findAll(
      awaited.map(({ object }) => object),
      signal,
    );
    const seen = awaited.flatMap((each) => {
      const probed = probeResults.get(addressOf(each.object));
      return probed && !(probed.type === 'failed' && signal.aborted) ? { each, probed } : [];
    });
    await store.append((log) => {
      for (const { each, probed } of seen) recordProbeResult(log, each.object, probed, true);
    });
    for (const { each, probed } of seen) {
      if (probed.type === 'failed') {
        if (each.state === 'going')
          each.problem = { reason: probed.reason, detail: `Reading it fails: ${probed.message}` };
      } else if (probed.type === 'present' && probed.observation.facts.uid === each.object.uid) {
        const { owners, terminating } = probed.observation.facts;
        Object.assign(each, await obstaclesIn(probed.observation, probe, signal));
        if (each.state === 'going') each.problem = undefined;
        // Someone has removed its owners, so it will not go.
        if (each.isDependent && !terminating && owners.length === 0) each.state = 'gone';
      } else {
        [each.state, each.hasSuccessor] = ['gone', probed.type === 'present'];
      }
    }
  }

  async #delete(due: readonly Tracked[], signal: AbortSignal): Promise<void> {
    const { teardown } = this.#parts;
    const { executor, probe } = this.#parts.ports;
    const options = { signal, reader: readerOf(probe) };
    const types = await pLimit(CONCURRENT_BATCHES).map(batchesOf(due, BATCH_SIZE), (batch) => {
      const steps = batch.map(({ object: { uid } }) => ({ teardown, uid }));
      const executions = executor.execute(teardownController, steps, options);
      return Promise.all(batch.map(async (each, index) => this.#note(each, await executions[index])));
    });
    if (types.flat().includes('later')) await closeAttemptsInTheWay(executor);
  }

  #note(each: Tracked, execution: Execution = { type: 'later' }): Execution['type'] {
    if (execution.type === 'held') {
      const { reason, detail } = execution.verdict;
      [each.state, each.problem] = ['held', { reason, detail }];
    } else if (execution.type === 'unreadable') {
      this.#noteFailure(each, execution.failure);
    } else if (execution.type === 'sent' && isFailure(execution.reply)) {
      const { reply, outcome } = execution;
      // The recorded message goes into the teardown's end record, and may be withheld. The reply's names the webhook.
      this.#noteFailure(each, { ...reply, ...outcome.failure }, outcome.retryAt);
      each.failedCalls = [...each.failedCalls, uncallableWebhookIn(reply.message) ?? []].flat();
    } else if (execution.type !== 'later') {
      [each.state, each.problem] = ['going', undefined];
    }
    this.#report();
    return execution.type;
  }

  /** Moves the webhook configurations that hold this wave up into it. */
  async #pullInDeadWebhooks(isSlow: boolean, signal: AbortSignal): Promise<void> {
    const { ports, deadWebhooks } = this.#parts;
    const { wave } = this.#place;
    if (!this.#isBegun || signal.aborted) return;
    const slow = this.tracked.filter(
      ({ state, finalizers }) => isSlow && state === 'going' && finalizers.length > 0,
    );
    const steps = await deadWebhooks.blocking(wave, this.tracked, slow, signal);
    if (steps.length === 0) return;
    const uids = steps.flatMap(({ uid }) => uid ?? []);
    await ports.store.append((log) => this.#record(log, { lookAround: null, deadWebhooks: uids }));
    this.tracked.push(...steps.flatMap((step) => track({ ...step, ...this.#place, ...DEAD_WEBHOOK })));
  }

  #noteFailure(each: Tracked, { reason, message, retryAfterMs }: Failure, retryAt?: Instant | null): void {
    const { clock, random } = this.#parts.ports;
    each.problem = { reason, detail: message };
    each.failures += 1;
    each.retryAt =
      retryAt ?? plus(clock.now(), backoffMs(COMMAND_BACKOFF, each.failures, random(), retryAfterMs));
    if ((reason === 'forbidden' || reason === 'unauthorized') && each.failures >= MAX_REFUSALS)
      each.state = 'refused';
  }

  /**
   * Begins the wave in the log. A Namespace or a CRD takes whatever is in it by now, so it gets
   * fresh lists, as does any wave whose lists have aged. False if they cannot be had yet.
   */
  async #beginOrRelist(signal: AbortSignal): Promise<boolean> {
    const { teardown, skipLists, listedAt } = this.#parts;
    const { store, cluster, clock } = this.#parts.ports;
    const { wave } = this.#place;
    const { isStale, roots } = await store.read((snapshot) =>
      snapshot.evaluate((view) => ({
        isStale:
          areListsStale(view, teardown, clock.now()) ||
          (!this.#isBegun && elapsedMs(listedAt, clock.now()) > MAX_READ_AGE_MS),
        roots: objectsOfWave(view, teardown, wave),
      })),
    );
    if (this.#isBegun && !isStale) return true;
    const discovery = isStale || roots.some(isContainer) ? await cluster.discover(signal) : null;
    if (discovery?.type === 'failed') {
      for (const each of this.tracked.filter(({ state }) => state === 'due' && !signal.aborted))
        this.#noteFailure(each, discovery);
      return false;
    }
    const affected =
      discovery &&
      (await listAffected(this.#parts.ports, roots, { discovery, skipLists, departingGroups: [] }, signal));
    if (signal.aborted) return false;
    await store.append((log) => {
      const remaining = remainingBefore(log.view, teardown, wave);
      if (remaining)
        throw new Problem(
          'refused',
          `${describeObject(remaining)} exists again, so the teardown has stopped. Run it again.`,
        );
      const holds = affected ? holdsOn(log.view, teardown, wave, affected) : [];
      const lookAround = affected && { listedAt: log.now, surroundings: affected, holds };
      this.#record(log, { lookAround, deadWebhooks: [] });
    });
    this.#isBegun = true;
    return true;
  }

  #record(log: Appender, found: Pick<EntryOf<'teardown-wave'>, 'lookAround' | 'deadWebhooks'>): void {
    const { teardown } = this.#parts;
    log.add({ type: 'teardown-wave', decider: DECIDER_VERSION, teardown, wave: this.#place.wave, ...found });
  }

  #report(): void {
    this.#parts.onProgress({ ...this.#place, tracked: this.tracked });
  }
}
