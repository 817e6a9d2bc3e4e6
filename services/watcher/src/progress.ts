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
import type { Recording } from './recording.ts';
import type { Listed } from './relist.ts';
import type { Scope } from './scopes.ts';

/** A restart is the common case and a restore the rare one, so the check waits until the rush is over. */
const CHECK_AFTER_RESTART_MS = 300_000;
/** As long as the longest watch, and half the age at which status calls a view stale. */
const MAX_UNCONFIRMED_MS = 300_000;

type Moment = Pick<Listed, 'resourceVersion' | 'startedAt'>;

/** How far one scope's view has come. Each change is in the store before it is believed here. */
export class Progress {
  readonly #recording: Recording;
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
   * When to list again although the cursor works. A cluster that was restored out of sight, and has
   * since overtaken the cursor, resumes a watch as if nothing had happened. Only a list shows it.
   */
  #checkDueAt: Instant | null;
  /** The version that the server was at, at some time. A cursor that reaches it has everything up to then. */
  #mark: Moment | null = null;
  #savedAt: Instant | null = null;

  constructor(recording: Recording, scope: Scope, cursor: Cursor | undefined) {
    this.#recording = recording;
    this.#scope = scope;
    // Rules are always listed, so that none acts on a version that has since been replaced.
    const canResume = cursor?.epoch === recording.epoch && !RULE_KINDS.includes(scope.info.kind);
    this.resourceVersion = canResume ? cursor.resourceVersion : null;
    this.currentAt = cursor?.at ?? null;
    const { clock, random } = recording.runtime;
    this.#checkDueAt = plus(clock.now(), CHECK_AFTER_RESTART_MS * (1 + random() / 5));
  }

  /** Commits records together with the cursor that follows them. */
  advance(resourceVersion: string, work: (log: Appender) => void): Promise<void> {
    return this.#commit(resourceVersion, this.currentAt, work);
  }

  aimAt(mark: Moment): void {
    this.#mark = mark;
  }

  /** A busy watch is never seen to run dry, so this is how it shows that it has caught up. */
  async checkMark(): Promise<void> {
    const [mark, cursor] = [this.#mark, this.resourceVersion];
    if (!mark || !cursor || !['same', 'newer'].includes(compareVersions(cursor, mark.resourceVersion)))
      return;
    this.#mark = null;
    await this.confirmCurrent(mark.startedAt);
  }

  /** The watch has delivered everything up to this time. Short watches come too often to save it each time. */
  async confirmCurrent(at: Instant): Promise<void> {
    const currentAt = latest(at, this.currentAt);
    const isSaved = this.#savedAt && elapsedMs(this.#savedAt, at) < this.#recording.config.watchTimeoutMs / 2;
    if (isSaved) this.currentAt = currentAt;
    else await this.#commit(this.resourceVersion, currentAt);
    if (!this.isLive) await this.becomeLive();
  }

  async finishList({ resourceVersion, startedAt }: Listed): Promise<void> {
    await this.#commit(resourceVersion || null, startedAt);
    [this.isFreshlyListed, this.#checkDueAt, this.#mark] = [true, null, null];
  }

  /** Gives up a working cursor for a list. The view is current, so its state stays as it is. */
  async startCheck(): Promise<void> {
    this.isLive = false;
    await this.#commit(null, this.currentAt);
  }

  /** The server cannot bridge the gap from the cursor. Only a list can. */
  async loseCursor(): Promise<void> {
    const { info, namespace } = this.#scope;
    this.isLive = false;
    await this.#commit(null, this.currentAt, (log) => markSyncing(log, info.kind, namespace));
  }

  async becomeLive(): Promise<void> {
    const { info, namespace } = this.#scope;
    const wasBlind = await this.#recording.append((log) => {
      const before = coveragesOf(log.view, info.kind).find((row) => row.namespace === namespace);

      setCoverage(log, info.kind, namespace, { state: 'live', by: this.isFreshlyListed ? 'list' : 'cursor' });
      return before?.state === 'blind';
    });
    [this.isLive, this.isFreshlyListed] = [true, false];
    if (!wasBlind) return;
    this.#recording.runtime.logger.info({ kind: info.kind, namespace }, 'A kind is in sight again.');
    this.#recording.reconsider(info.kind, true);
  }

  async becomeBlind(failure: Failure, missingVerbs: readonly string[]): Promise<void> {
    const { info, namespace, optional } = this.#scope;
    // Rules that were once read must not be lost sight of quietly.
    const isNeeded = !optional || (RULE_KINDS.includes(info.kind) && this.currentAt !== null);
    const state = failure.reason === 'forbidden' && !isNeeded ? 'unwatched' : 'blind';
    [this.isLive, this.isFreshlyListed] = [false, false];
    this.#checkDueAt = this.#recording.runtime.clock.now();
    const isNews = await this.#recording.append((log) =>
      setCoverage(log, info.kind, namespace, { state, failure, missingVerbs }),
    );
    if (!isNews || state !== 'blind') return;
    const fields = { kind: info.kind, namespace, reason: failure.reason, cause: failure.message };
    this.#recording.runtime.logger.warn(fields, 'A kind is blind.');
  }

  /** The watch has shown that it works, which is not yet to have caught up. */
  clearFailures(): void {
    [this.failures, this.wentSilent] = [0, false];
  }

  /** Watches that are always cut never confirm the view, so then a list has to. */
  isCheckDue(now: Instant): boolean {
    return (
      (this.#checkDueAt !== null && this.#checkDueAt <= now) ||
      elapsedMs(this.currentAt ?? now, now) > MAX_UNCONFIRMED_MS
    );
  }

  async #commit(
    resourceVersion: string | null,
    at: Instant | null,
    work?: (log: Appender) => void,
  ): Promise<void> {
    const { info, namespace } = this.#scope;
    const { epoch } = this.#recording;
    await this.#recording.append((log) => {
      work?.(log);
      if (at !== null) log.setCursor({ kind: info.kind, namespace, epoch, resourceVersion, at });
    });
    [this.resourceVersion, this.currentAt, this.#savedAt] = [resourceVersion, at, at];
  }
}
