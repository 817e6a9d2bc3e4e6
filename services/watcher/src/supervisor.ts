import {
  type Appender,
  type Cluster,
  type Discovery,
  EVERY_GROUP,
  IdleBackoff,
  identifyCluster,
  pinCluster,
  type Runtime,
  type Store,
  type TaskGroup,
  type Term,
  Wakeup,
} from '@sexton/engine';
import { CRD, canonicalJson, elapsedMs, type Failure, type Kind, plus, RULE_KINDS } from '@sexton/model';
import { epochOf } from '@sexton/state';
import pLimit from 'p-limit';
import type { FileRules, WatcherConfig } from './config.ts';
import { type DiscoveredKinds, discoverKinds, type Removal } from './discover-kinds.ts';
import { Feeds } from './feeds.ts';
import { Heartbeat } from './heartbeat.ts';
import { reconcile } from './reconcile.ts';
import { livingObjects, recordAbsences } from './record-objects.ts';
import { EpochEnded, type Recording } from './recording.ts';
import { reportRules } from './report-rules.ts';
import { owedKinds } from './scopes.ts';
import { WatchPace } from './watch-pace.ts';

const CONCURRENT_LISTS = 4;
/** Discovery lags behind a CRD, so after a change it is repeated quickly and then ever more slowly. */
const SURVEY_INTERVAL_MS = { first: 250, last: 20_000 };
const DEFINES_KINDS: readonly Kind[] = [CRD, 'APIService.apiregistration.k8s.io'];

export interface SupervisorParts {
  readonly config: WatcherConfig;
  readonly cluster: Cluster;
  readonly store: Store;
  readonly runtime: Runtime;
  readonly term: Term;
  readonly epoch: number;
  readonly tasks: TaskGroup;
}

/** Decides which feeds run, for one term and one epoch, and is what they share. */
export class Supervisor implements Recording {
  readonly config: WatcherConfig;
  readonly cluster: Cluster;
  readonly store: Store;
  readonly runtime: Runtime;
  readonly epoch: number;
  readonly lists = pLimit(CONCURRENT_LISTS);
  readonly watchPace = new WatchPace();
  readonly #term: Term;
  readonly #tasks: TaskGroup;
  readonly #feeds: Feeds;
  readonly #news: Wakeup;
  readonly #heartbeat: Heartbeat;
  #surveyIntervalMs = SURVEY_INTERVAL_MS.last;
  #failedSurveys = 0;
  /** How often what defines kinds has changed, and how many of those changes a survey has followed. */
  readonly #kindChanges = { seen: 0, surveyed: 0 };
  #adoptedRules: FileRules | undefined;
  #verifying: Promise<Failure | null> | undefined;

  constructor(parts: SupervisorParts) {
    ({
      config: this.config,
      cluster: this.cluster,
      store: this.store,
      runtime: this.runtime,
      epoch: this.epoch,
    } = parts);
    this.#term = parts.term;
    this.#tasks = parts.tasks;
    this.#feeds = new Feeds(this, parts.tasks);
    this.#news = new Wakeup(parts.runtime.clock);
    this.#heartbeat = new Heartbeat(this, {
      currentAt: (kind, namespace) => this.#feeds.currentAt(kind, namespace),
      areKindsInDoubt: () => this.#kindChanges.seen > this.#kindChanges.surveyed,
      onTick: () => this.config.fileRules() !== this.#adoptedRules && this.#news.notify(),
    });
  }

  async append<T>(work: (log: Appender) => T): Promise<T> {
    const done = await this.#term.append((log) => {
      if (epochOf(log.view) !== this.epoch) return null;
      const { position } = log;
      const result = work(log);
      if (epochOf(log.view) !== this.epoch) return null;
      if (log.position > position) this.#heartbeat.accompany(log);
      return { result };
    });
    if (!done) throw new EpochEnded();
    return done.result;
  }

  verifyCluster(): Promise<Failure | null> {
    this.#verifying ??= this.#verify().finally(() => {
      this.#verifying = undefined;
    });
    return this.#verifying;
  }

  reconsider(kind: Kind, isKindInDoubt = false): void {
    if (DEFINES_KINDS.includes(kind)) this.#kindChanges.seen += 1;
    if (isKindInDoubt || DEFINES_KINDS.includes(kind)) this.#surveyIntervalMs = SURVEY_INTERVAL_MS.first;
    if (isKindInDoubt || DEFINES_KINDS.includes(kind) || RULE_KINDS.includes(kind)) this.#news.notify();
  }

  /** `onCurrent` is called once the log holds this process's rules, and no stale claim to be live. */
  async run(onCurrent: () => void): Promise<void> {
    const { clock } = this.runtime;
    const { signal } = this.#tasks;
    const identity = await identifyCluster(this.cluster, signal);
    const first = await this.#discoverKinds();
    if (signal.aborted) return;
    // The election commits with this, so no worker sees a new leader beside the old one's rules.
    await this.#adopt(first?.discovery, (log) => identity.type === 'identified' && pinCluster(log, identity));
    onCurrent();
    this.#tasks.spawn(() => this.#withLull((idleBackoff) => this.#heartbeat.run(idleBackoff, signal)));
    this.#tasks.spawn(() => this.#withLull((idleBackoff) => reportRules(this, idleBackoff, signal)));
    await this.#remove(first?.removals ?? []);

    let surveyedAt = clock.now();
    for (;;) {
      await this.#news.wait(elapsedMs(clock.now(), plus(surveyedAt, this.#surveyIntervalMs)), signal);
      if (signal.aborted) return;
      const isDue = elapsedMs(surveyedAt, clock.now()) >= this.#surveyIntervalMs;
      if (isDue)
        [surveyedAt, this.#surveyIntervalMs] = [
          clock.now(),
          Math.min(this.#surveyIntervalMs * 2, SURVEY_INTERVAL_MS.last),
        ];
      const { seen } = this.#kindChanges;
      const found = isDue ? await this.#discoverKinds() : null;
      const trusted = found && !(await this.verifyCluster()) ? found : null;
      await this.#adopt(trusted?.discovery);
      if (trusted) this.#kindChanges.surveyed = seen;
      await this.#remove(trusted?.removals ?? []);
    }
  }

  /** One failure is tried again soon. After two, the log says that no group's kinds are known. */
  async #discoverKinds(): Promise<DiscoveredKinds | null> {
    const found = await discoverKinds(this.cluster, this.store, this.#tasks.signal);
    this.#failedSurveys = found.type === 'failed' ? this.#failedSurveys + 1 : 0;
    if (found.type !== 'failed') return found;
    if (this.#failedSurveys === 1) this.#surveyIntervalMs = SURVEY_INTERVAL_MS.first;
    if (this.#failedSurveys === 1 || this.#tasks.signal.aborted) return null;
    this.runtime.logger.warn(
      { reason: found.reason, cause: found.message },
      'Discovery fails, so new kinds go unseen.',
    );
    const failures = [{ group: EVERY_GROUP, message: found.message }];
    return { type: 'surveyed', discovery: { type: 'discovered', kinds: [], failures }, removals: [] };
  }

  #withLull(poll: (idleBackoff: IdleBackoff) => Promise<void>): Promise<void> {
    const idleBackoff = new IdleBackoff(this.runtime.clock);
    const stopListening = this.store.onAppend(idleBackoff.reset);
    return poll(idleBackoff).finally(stopListening);
  }

  async #adopt(discovery: Discovery | undefined, before?: (log: Appender) => void): Promise<void> {
    const files = { now: this.config.fileRules(), before: this.#adoptedRules };
    this.#adoptedRules = files.now;
    const owed = await this.store.read(owedKinds);
    const scopes = await this.append((log) => {
      before?.(log);
      return reconcile(log, this.config, files, discovery, owed, (scope) => this.#feeds.has(scope));
    });
    const wanted = new Set(scopes.map(canonicalJson));
    // A feed may have recorded its coverage once more before it stopped.
    if (await this.#feeds.stop((scope) => !wanted.has(canonicalJson(scope)))) await this.#adopt(undefined);
    else await this.#feeds.start(scopes);
  }

  async #remove(removals: readonly Removal[]): Promise<void> {
    for (const { kind, crdIsGone } of removals) {
      await this.#feeds.stop(({ info }) => info.kind === kind);
      const cursors = (await this.store.read((snapshot) => snapshot.cursors())).filter(
        (each) => each.kind === kind,
      );
      const gapStart = cursors.map(({ at }) => at).sort()[0] ?? null;
      if (crdIsGone) {
        for await (const living of livingObjects(this, kind, ''))
          await recordAbsences(this, living, 'crd-removed', gapStart);
      }
      await this.append((log) => {
        for (const cursor of cursors) log.setCursor({ ...cursor, resourceVersion: null });
        log.add({ type: 'kind-removed', kind });
      });
    }
    if (removals.length > 0) await this.#adopt(undefined);
  }

  async #verify(): Promise<Failure | null> {
    const identity = await identifyCluster(this.cluster, this.#tasks.signal);
    if (identity.type === 'failed') return identity;
    await this.append((log) => pinCluster(log, identity));
    return null;
  }
}
