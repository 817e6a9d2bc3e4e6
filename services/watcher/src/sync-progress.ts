import type { Appender, Cursor } from '@sexton/engine';
import {
  compareVersions,
  elapsedMs,
  type Failure,
  type Instant,
  latest,
  plus,
  RULE_KINDS,
} from '@sexton/model';
import { coveragesOf } from '@sexton/state';
import { markSyncing, setCoverage } from './coverage.ts';
import type { Listed } from './relist.ts';
import type { Scope } from './scopes.ts';
import type { WatcherContext } from './watcher-context.ts';

/** Restarts are common and restores are rare, so the resync waits until the load of starting is over. */
const RESYNC_AFTER_RESTART_MS = 300_000;
/** This equals the longest watch, and is half the age at which status reports a view as stale. */
const MAX_UNCONFIRMED_MS = 300_000;

type ListPoint = Pick<Listed, 'resourceVersion' | 'startedAt'>;

/** The cursor and the state of one scope. Each change is committed to the store before it is applied here. */
export class SyncProgress {
  readonly #context: WatcherContext;
  readonly #scope: Scope;
  /** Null while the scope has to be listed. */
  resourceVersion: string | null;
  /** Every change up to this time is in the log; null if the view was never complete. */
  currentAt: Instant | null;
  isLive = false;
  isFreshlyListed = false;
  wentSilent = false;
  /** Failures since the last sign that the watch works. */
  failures = 0;
  /**
   * When to list again even though the cursor works. If the cluster was restored while Sexton was not watching, and
   * has since passed the cursor's version, the watch resumes normally. Only a list reveals that.
   */
  #resyncDueAt: Instant | null;
  /** The server's version at a known time. Once the cursor reaches it, the view is current up to that time. */
  #target: ListPoint | null = null;
  #savedAt: Instant | null = null;

  constructor(context: WatcherContext, scope: Scope, cursor: Cursor | undefined) {
    this.#context = context;
    this.#scope = scope;
    // Rules are always listed, so that none acts on a version that has since been replaced.
    const canResume = cursor?.epoch === context.epoch && !RULE_KINDS.includes(scope.info.kind);
    this.resourceVersion = canResume ? cursor.resourceVersion : null;
    this.currentAt = cursor?.at ?? null;
    const { clock, random } = context.runtime;
    this.#resyncDueAt = plus(clock.now(), RESYNC_AFTER_RESTART_MS * (1 + random() / 5));
  }

  /** Commits records together with the cursor that follows them. */
  advance(resourceVersion: string, work: (log: Appender) => void): Promise<void> {
    return this.#commit(resourceVersion, this.currentAt, work);
  }

  setTarget(target: ListPoint): void {
    this.#target = target;
  }

  /** A busy watch never goes quiet, so it proves that it has caught up by reaching the target version. */
  async confirmIfCaughtUp(): Promise<void> {
    const [target, cursor] = [this.#target, this.resourceVersion];
    if (!target || !cursor || !['same', 'newer'].includes(compareVersions(cursor, target.resourceVersion)))
      return;
    this.#target = null;
    await this.confirmCurrent(target.startedAt);
  }

  /** Notes that the watch has delivered everything up to this time. It is saved only now and then. */
  async confirmCurrent(at: Instant): Promise<void> {
    const currentAt = latest(at, this.currentAt);
    const isSaved = this.#savedAt && elapsedMs(this.#savedAt, at) < this.#context.config.watchTimeoutMs / 2;
    if (isSaved) this.currentAt = currentAt;
    else await this.#commit(this.resourceVersion, currentAt);
    if (!this.isLive) await this.becomeLive();
  }

  async finishList({ resourceVersion, startedAt }: Listed): Promise<void> {
    await this.#commit(resourceVersion || null, startedAt);
    [this.isFreshlyListed, this.#resyncDueAt, this.#target] = [true, null, null];
  }

  /** Drops a working cursor, to force a list. The view is still current, so the coverage does not change. */
  async startResync(): Promise<void> {
    this.isLive = false;
    await this.#commit(null, this.currentAt);
  }

  /** Drops a cursor that the server cannot resume from, to force a list. */
  async loseCursor(): Promise<void> {
    const { info, namespace } = this.#scope;
    this.isLive = false;
    await this.#commit(null, this.currentAt, (log) => markSyncing(log, info.kind, namespace));
  }

  async becomeLive(): Promise<void> {
    const { info, namespace } = this.#scope;
    const wasBlind = await this.#context.append((log) => {
      const before = coveragesOf(log.view, info.kind).find((row) => row.namespace === namespace);

      setCoverage(log, info.kind, namespace, { state: 'live', by: this.isFreshlyListed ? 'list' : 'cursor' });
      return before?.state === 'blind';
    });
    [this.isLive, this.isFreshlyListed] = [true, false];
    if (!wasBlind) return;
    this.#context.runtime.logger.info({ kind: info.kind, namespace }, 'A kind is in sight again.');
    this.#context.notifyChange(info.kind, true);
  }

  async becomeBlind(failure: Failure, missingVerbs: readonly string[]): Promise<void> {
    const { info, namespace, optional } = this.#scope;
    // Once rules have been read, losing access to them is reported even in an optional scope.
    const isNeeded = !optional || (RULE_KINDS.includes(info.kind) && this.currentAt !== null);
    const state = failure.reason === 'forbidden' && !isNeeded ? 'unwatched' : 'blind';
    [this.isLive, this.isFreshlyListed] = [false, false];
    this.#resyncDueAt = this.#context.runtime.clock.now();
    const hasChanged = await this.#context.append((log) =>
      setCoverage(log, info.kind, namespace, { state, failure, missingVerbs }),
    );
    if (!hasChanged || state !== 'blind') return;
    const fields = { kind: info.kind, namespace, reason: failure.reason, cause: failure.message };
    this.#context.runtime.logger.warn(fields, 'A kind is blind.');
  }

  /** The watch has shown that it works, though it may not have caught up yet. */
  clearFailures(): void {
    [this.failures, this.wentSilent] = [0, false];
  }

  /** If every watch is cut off, none confirms the view, so a list has to. */
  isResyncDue(now: Instant): boolean {
    return (
      (this.#resyncDueAt !== null && this.#resyncDueAt <= now) ||
      elapsedMs(this.currentAt ?? now, now) > MAX_UNCONFIRMED_MS
    );
  }

  async #commit(
    resourceVersion: string | null,
    at: Instant | null,
    work?: (log: Appender) => void,
  ): Promise<void> {
    const { info, namespace } = this.#scope;
    const { epoch } = this.#context;
    await this.#context.append((log) => {
      work?.(log);
      if (at !== null) log.setCursor({ kind: info.kind, namespace, epoch, resourceVersion, at });
    });
    [this.resourceVersion, this.currentAt, this.#savedAt] = [resourceVersion, at, at];
  }
}
