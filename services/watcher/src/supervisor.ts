import {
  type Appender,
  type Cluster,
  type ClusterIdentity,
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
import {
  CRD,
  canonicalJson,
  elapsedMs,
  type Failure,
  type Kind,
  plus,
  RULE_KINDS,
  sameJson,
} from '@sexton/model';
import { type Sealer, sealer } from '@sexton/sealing';
import { epochOf, rowOf, WHOLE } from '@sexton/state';
import pLimit from 'p-limit';
import type { FileRules, WatcherConfig } from './config.ts';
import { type DiscoveredKinds, discoverKinds, type Removal } from './discover-kinds.ts';
import { publishEvents } from './events/publish-events.ts';
import { Heartbeat } from './heartbeat.ts';
import { reconcile } from './reconcile.ts';
import { livingObjects, recordAbsences } from './record-objects.ts';
import { Reflectors } from './reflectors.ts';
import { reportRules } from './report-rules.ts';
import { owedKinds } from './scopes.ts';
import { ShortWatchMode } from './short-watch-mode.ts';
import { EpochEnded, type WatcherContext, type WatcherPorts } from './watcher-context.ts';

const CONCURRENT_LISTS = 4;
/** Discovery lags behind a CRD, so after a change it is repeated quickly and then ever more slowly. */
const DISCOVERY_INTERVAL_MS = { first: 250, last: 20_000 };
const DEFINES_KINDS: readonly Kind[] = [CRD, 'APIService.apiregistration.k8s.io'];

export interface SupervisorParts extends WatcherPorts {
  readonly config: WatcherConfig;
  readonly term: Term;
  readonly epoch: number;
  readonly tasks: TaskGroup;
}

/** Starts and stops the reflectors for one term and one epoch, and provides what they share. */
export class Supervisor implements WatcherContext {
  readonly config: WatcherConfig;
  readonly cluster: Cluster;
  readonly store: Store;
  readonly runtime: Runtime;
  readonly epoch: number;
  readonly sealer: Sealer | undefined;
  readonly lists = pLimit(CONCURRENT_LISTS);
  readonly shortWatchMode = new ShortWatchMode();
  readonly #parts: SupervisorParts;
  readonly #reflectors: Reflectors;
  readonly #wakeup: Wakeup;
  readonly #heartbeat: Heartbeat;
  #discoveryIntervalMs = DISCOVERY_INTERVAL_MS.last;
  #failedDiscoveries = 0;
  /** How many times a CRD or an APIService has changed, and how many of those changes discovery has covered. */
  readonly #kindChanges = { seen: 0, discovered: 0 };
  #appliedRules: FileRules | undefined;
  #verifying: Promise<Failure | null> | undefined;

  constructor(parts: SupervisorParts) {
    this.config = parts.config;
    this.cluster = parts.cluster;
    this.store = parts.store;
    this.runtime = parts.runtime;
    this.epoch = parts.epoch;
    this.sealer = sealer(parts.config.sealTo ?? []);
    this.#parts = parts;
    this.#reflectors = new Reflectors(this, parts.tasks);
    this.#wakeup = new Wakeup(parts.runtime.clock);
    this.#heartbeat = new Heartbeat(this, {
      currentAt: (kind, namespace) => this.#reflectors.currentAt(kind, namespace),
      isDiscoveryPending: () => this.#kindChanges.seen > this.#kindChanges.discovered,
      onTick: () => this.config.fileRules() !== this.#appliedRules && this.#wakeup.notify(),
    });
  }

  async append<T>(work: (log: Appender) => T): Promise<T> {
    const done = await this.#parts.term.append((log) => {
      if (epochOf(log.view) !== this.epoch) return null;
      const { position } = log;
      const result = work(log);
      if (epochOf(log.view) !== this.epoch) return null;
      if (log.position > position) this.#heartbeat.addToCommit(log);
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

  notifyChange(kind: Kind, needsDiscovery = false): void {
    if (DEFINES_KINDS.includes(kind)) this.#kindChanges.seen += 1;
    if (needsDiscovery || DEFINES_KINDS.includes(kind))
      this.#discoveryIntervalMs = DISCOVERY_INTERVAL_MS.first;
    if (needsDiscovery || DEFINES_KINDS.includes(kind) || RULE_KINDS.includes(kind)) this.#wakeup.notify();
  }

  async run(): Promise<void> {
    const { executor, tasks, onRulesCurrent } = this.#parts;
    const { clock } = this.runtime;
    const { signal } = tasks;
    const identity = await identifyCluster(this.cluster, signal);
    const first = await this.#discoverKinds();
    if (signal.aborted) return;
    // The election commits with this, so no worker sees a new leader beside the old one's rules.
    await this.#reconcile(first?.discovery, identity.type === 'identified' ? identity : undefined);
    // The log now holds this process's rules, and no stale claim to be live.
    onRulesCurrent();
    this.#spawnPoller((idleBackoff) => this.#heartbeat.run(idleBackoff, signal));
    this.#spawnPoller((idleBackoff) => reportRules(this, executor, idleBackoff, signal));
    if (this.config.writesEvents)
      this.#spawnPoller((idleBackoff) => publishEvents(this, executor, idleBackoff, signal));
    await this.#remove(first?.removals ?? []);

    let discoveredAt = clock.now();
    for (;;) {
      await this.#wakeup.wait(elapsedMs(clock.now(), plus(discoveredAt, this.#discoveryIntervalMs)), signal);
      if (signal.aborted) return;
      const isDue = elapsedMs(discoveredAt, clock.now()) >= this.#discoveryIntervalMs;
      if (isDue) {
        discoveredAt = clock.now();
        this.#discoveryIntervalMs = Math.min(this.#discoveryIntervalMs * 2, DISCOVERY_INTERVAL_MS.last);
      }
      const { seen } = this.#kindChanges;
      const found = isDue ? await this.#discoverKinds() : null;
      const trusted = found && !(await this.verifyCluster()) ? found : null;
      await this.#reconcile(trusted?.discovery);
      if (trusted) this.#kindChanges.discovered = seen;
      await this.#remove(trusted?.removals ?? []);
    }
  }

  /** After one failure, discovery is retried soon. After two, every group is recorded as failing. */
  async #discoverKinds(): Promise<DiscoveredKinds | null> {
    const found = await discoverKinds(this, this.#parts.tasks.signal);
    this.#failedDiscoveries = found.type === 'failed' ? this.#failedDiscoveries + 1 : 0;
    if (found.type !== 'failed') return found;
    if (this.#failedDiscoveries === 1) this.#discoveryIntervalMs = DISCOVERY_INTERVAL_MS.first;
    if (this.#failedDiscoveries === 1 || this.#parts.tasks.signal.aborted) return null;
    this.runtime.logger.warn(
      { reason: found.reason, cause: found.message },
      'Discovery fails, so new kinds go unseen.',
    );
    const failures = [{ group: EVERY_GROUP, message: found.message }];
    return { type: 'found', discovery: { type: 'discovered', kinds: [], failures }, removals: [] };
  }

  #spawnPoller(poll: (idleBackoff: IdleBackoff) => Promise<void>): void {
    const idleBackoff = new IdleBackoff(this.runtime.clock);
    const stopListening = this.store.onAppend(idleBackoff.reset);
    this.#parts.tasks.spawn(() => poll(idleBackoff).finally(stopListening));
  }

  async #reconcile(discovery: Discovery | undefined, identity?: ClusterIdentity): Promise<void> {
    const files = { now: this.config.fileRules(), before: this.#appliedRules };
    this.#appliedRules = files.now;
    const owed = await this.store.read(owedKinds);
    const cursors = this.sealer ? await this.store.read((snapshot) => snapshot.cursors()) : [];
    const scopes = await this.append((log) => {
      if (identity) pinCluster(log, identity);
      // Only a list brings the values of what exists already, to be sealed to a new key.
      if (!sameJson(rowOf(log.view, 'cluster', WHOLE)?.sealTo, this.config.sealTo))
        for (const cursor of cursors) log.setCursor({ ...cursor, resourceVersion: null });
      return reconcile(log, this.config, files, discovery, owed, (scope) => this.#reflectors.has(scope));
    });
    const wanted = new Set(scopes.map(canonicalJson));
    // A reflector may have recorded its coverage once more before it stopped.
    if (await this.#reflectors.stop((scope) => !wanted.has(canonicalJson(scope))))
      await this.#reconcile(undefined);
    else await this.#reflectors.start(scopes);
  }

  async #remove(removals: readonly Removal[]): Promise<void> {
    for (const { kind, crdIsGone } of removals) {
      await this.#reflectors.stop(({ info }) => info.kind === kind);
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
    if (removals.length > 0) await this.#reconcile(undefined);
  }

  async #verify(): Promise<Failure | null> {
    const identity = await identifyCluster(this.cluster, this.#parts.tasks.signal);
    if (identity.type === 'failed') return identity;
    await this.append((log) => pinCluster(log, identity));
    return null;
  }
}
