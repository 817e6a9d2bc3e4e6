import { type Cursor, TaskGroup, type Watch } from '@sexton/engine';
import {
  type BackoffPolicy,
  backoffMs,
  compareVersions,
  elapsedMs,
  type Failure,
  type Instant,
  NAMESPACE,
  RULE_KINDS,
} from '@sexton/model';
import { follow, type WatchEnd } from './follow.ts';
import { Progress } from './progress.ts';
import type { Recording } from './recording.ts';
import { relist } from './relist.ts';
import type { Scope } from './scopes.ts';

/** The cap is what lets a new RBAC grant heal a kind within 30 seconds. */
const RECONNECT: BackoffPolicy = { firstMs: 250, capMs: 15_000 };
const PAGE_SIZE = 500;
/** A healthy watch is probed now and then. Namespaces are probed after each long one, on behalf of etcd. */
const TIMEOUTS_PER_PROBE = { namespaces: 0.5, others: 8 };
/** The time limit of a watch that has to show that the view is current. */
const SHORT_WATCH_MS = { behind: 1000, current: 2000 };

/** The time between two lists of a kind that cannot be watched: while a deletion is due, and otherwise. */
const POLL_MS = { proving: 1000, resting: 15_000 };

const KEEPS_EXPIRING: Failure = {
  type: 'failed',
  reason: 'server-error',
  message: 'The server keeps dropping its history before a list or a watch can use it.',
};

type State =
  /** There is no cursor. */
  | { readonly type: 'listing' }
  /** There is a cursor, and the server has yet to show that its history still contains it. */
  | { readonly type: 'probing'; readonly resourceVersion: string }
  | { readonly type: 'watching'; readonly resourceVersion: string }
  /** The list had no version to watch from, so only another list can show what changes. */
  | { readonly type: 'polling' }
  /** The server has dropped the history from the cursor on. */
  | { readonly type: 'expired' }
  | { readonly type: 'failed'; readonly failure: Failure; readonly verb: 'list' | 'watch' };

/** Keeps one scope's view complete and current, or else says that it is not. It never gives up. */
export class Feed {
  readonly #recording: Recording;
  readonly #scope: Scope;
  readonly #progress: Progress;
  readonly #signal: AbortSignal;
  #pageSize = PAGE_SIZE;
  #probedAt: Instant;

  constructor(recording: Recording, scope: Scope, cursor: Cursor | undefined, signal: AbortSignal) {
    this.#recording = recording;
    this.#scope = scope;
    this.#progress = new Progress(recording, scope, cursor);
    this.#signal = signal;
    this.#probedAt = recording.runtime.clock.now();
  }

  get currentAt(): Instant | null {
    return this.#progress.currentAt;
  }

  async run(): Promise<void> {
    for (let state = this.#resume(); !this.#signal.aborted; ) state = await this.#step(state);
  }

  #step(state: State): Promise<State> {
    switch (state.type) {
      case 'listing':
        return this.#recording.lists(() => this.#list());
      case 'probing':
        return this.#probe(state.resourceVersion);
      case 'watching':
        return this.#watch(state.resourceVersion);
      case 'polling':
        return this.#poll();
      case 'expired':
        return this.#expire();
      case 'failed':
        return this.#recover(state.failure, state.verb);
    }
  }

  #resume(): State {
    const { resourceVersion } = this.#progress;
    return resourceVersion === null ? { type: 'listing' } : { type: 'probing', resourceVersion };
  }

  async #list(): Promise<State> {
    if (this.#signal.aborted) return { type: 'listing' };
    const options = { pageSize: this.#pageSize, gapStart: this.#progress.currentAt };
    const result =
      (await this.#recording.verifyCluster()) ??
      (await relist(this.#recording, this.#scope, options, this.#signal));
    if (result.type === 'expired') return result;
    if (result.type === 'failed') {
      // A page that is too large, or too slow, may pass at a quarter of the size.
      if (result.reason === 'malformed' || result.reason === 'no-reply')
        this.#pageSize = Math.max(8, this.#pageSize >> 2);
      return { type: 'failed', failure: result, verb: 'list' };
    }
    this.#pageSize = PAGE_SIZE;
    await this.#progress.finishList(result);
    this.#recording.reconsider(this.#scope.info.kind);
    const { resourceVersion } = result;
    return resourceVersion === '' ? { type: 'polling' } : { type: 'watching', resourceVersion };
  }

  async #poll(): Promise<State> {
    const { config, runtime, watchPace } = this.#recording;
    this.#progress.clearFailures();
    if (!this.#progress.isLive) await this.#progress.becomeLive();
    await runtime.clock.sleep(POLL_MS.proving, this.#signal);
    const { signal, stop } = new TaskGroup(this.#signal, watchPace.longWatchSignal);
    await runtime.clock.sleep(Math.min(POLL_MS.resting, config.watchTimeoutMs) - POLL_MS.proving, signal);
    stop();
    return { type: 'listing' };
  }

  /** A watch from a version that the server has not reached stays silent for ever, so ask first. */
  async #probe(resourceVersion: string): Promise<State> {
    const { info, namespace } = this.#scope;
    this.#probedAt = this.#recording.runtime.clock.now();
    const page = await this.#recording.cluster.list(info, { namespace, limit: 1 }, this.#signal);
    if (page.type === 'expired') return page;
    if (page.type === 'failed') return { type: 'failed', failure: page, verb: 'list' };
    const doubt = await this.#recording.verifyCluster();
    if (doubt) return { type: 'failed', failure: doubt, verb: 'list' };
    if (compareVersions(page.resourceVersion, resourceVersion) === 'older') {
      const detail = `${info.kind} went back from version ${resourceVersion} to ${page.resourceVersion}.`;
      await this.#recording.append((log) => log.add({ type: 'epoch-started', detail }));
    }
    this.#progress.aimAt({ resourceVersion: page.resourceVersion, startedAt: this.#probedAt });
    return { type: 'watching', resourceVersion };
  }

  async #watch(from: string): Promise<State> {
    const { config, runtime } = this.#recording;
    const progress = this.#progress;
    const end = await this.#follow(from);
    if (end.type === 'expired') return end;
    const now = runtime.clock.now();
    const hasWorked = progress.failures === 0 && !progress.wentSilent;
    if (hasWorked && !this.#signal.aborted && progress.isCheckDue(now)) {
      await progress.startCheck();
      return { type: 'listing' };
    }
    if (end.type === 'failed') return { type: 'failed', failure: end, verb: 'watch' };
    const timeouts =
      this.#scope.info.kind === NAMESPACE ? TIMEOUTS_PER_PROBE.namespaces : TIMEOUTS_PER_PROBE.others;
    const isProbeDue =
      end.type === 'unproven' || elapsedMs(this.#probedAt, now) >= timeouts * config.watchTimeoutMs;
    return { type: isProbeDue ? 'probing' : 'watching', resourceVersion: progress.resourceVersion ?? from };
  }

  async #follow(resourceVersion: string): Promise<WatchEnd> {
    const { cluster, runtime, watchPace } = this.#recording;
    const { info, namespace } = this.#scope;
    const requestedAt = runtime.clock.now();
    const shortMs = this.#shortTimeoutMs(requestedAt);
    // Spread out, so that the watches of all kinds do not end together. The server takes whole seconds.
    const longMs =
      Math.ceil((this.#recording.config.watchTimeoutMs * (0.75 + runtime.random() / 2)) / 1000) * 1000;
    const timeoutMs = shortMs ?? longMs;
    const { signal, stop } = new TaskGroup(this.#signal, ...(shortMs ? [] : [watchPace.longWatchSignal]));
    let watch: Watch | undefined;
    try {
      const reply = await cluster.watch(info, { namespace, resourceVersion, timeoutMs }, signal);
      if (reply.type !== 'open') return signal.aborted ? { type: 'unproven' } : reply;
      watch = reply;
      return await follow(
        this.#recording,
        this.#scope,
        this.#progress,
        { watch, requestedAt, timeoutMs },
        signal,
      );
    } finally {
      watch?.close();
      stop();
    }
  }

  /** Null unless the feed has to prove that it is current: to become live, or because a deletion is due. */
  #shortTimeoutMs(now: Instant): number | null {
    const { isLive, isFreshlyListed, failures, currentAt } = this.#progress;
    if (!isLive && !(isFreshlyListed && failures === 0)) return SHORT_WATCH_MS.behind;
    if (!this.#recording.watchPace.longWatchSignal.aborted) return null;
    return currentAt && elapsedMs(currentAt, now) < SHORT_WATCH_MS.behind
      ? SHORT_WATCH_MS.current
      : SHORT_WATCH_MS.behind;
  }

  /** It counts as a failure, or a server that expires every cursor would be listed in a tight loop. */
  async #expire(): Promise<State> {
    await this.#progress.loseCursor();
    this.#progress.failures += 1;
    if (this.#progress.failures > 2) await this.#progress.becomeBlind(KEEPS_EXPIRING, []);
    await this.#backOff();
    return { type: 'listing' };
  }

  async #recover(failure: Failure, verb: 'list' | 'watch'): Promise<State> {
    const progress = this.#progress;
    progress.failures += 1;
    if (failure.reason === 'not-served' && progress.failures === 1)
      this.#recording.reconsider(this.#scope.info.kind, true);
    // One dropped connection is routine, and the cursor bridges it.
    if (failure.reason === 'forbidden') await progress.becomeBlind(failure, await this.#missingVerbs(verb));
    else if (progress.failures > 1) await progress.becomeBlind(failure, []);
    // As at the start: no rule may act on a stale version.
    if (RULE_KINDS.includes(this.#scope.info.kind)) await progress.loseCursor();
    // The same cursor would bring the same event for ever. A list gets past it.
    else if (verb === 'watch' && failure.reason === 'malformed' && progress.failures > 2)
      await progress.loseCursor();
    await this.#backOff(failure.retryAfterMs);
    return this.#resume();
  }

  /** Tries the other verb too, so that the operator hears of both at once. */
  async #missingVerbs(refused: 'list' | 'watch'): Promise<string[]> {
    const { cluster } = this.#recording;
    const { info, namespace } = this.#scope;
    const other =
      refused === 'watch'
        ? await cluster.list(info, { namespace, limit: 1 }, this.#signal)
        : await cluster.watch(info, { namespace, resourceVersion: '1', timeoutMs: 1000 }, this.#signal);
    if (other.type === 'open') other.close();
    return other.type === 'failed' && other.reason === 'forbidden' ? ['list', 'watch'] : [refused];
  }

  #backOff(retryAfterMs?: number): Promise<void> {
    const { clock, random } = this.#recording.runtime;
    return clock.sleep(backoffMs(RECONNECT, this.#progress.failures, random(), retryAfterMs), this.#signal);
  }
}
