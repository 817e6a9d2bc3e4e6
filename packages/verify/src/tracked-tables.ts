import { CONTROLLERS } from '@sexton/controllers';
import { type Controller, decisionsDue } from '@sexton/engine';
import { PackedTables } from '@sexton/log';
import { DECIDER_VERSION, type Decision, type Instant } from '@sexton/model';
import { placesOf, type Row, type TableName, type View } from '@sexton/state';

/** Every object depends on these. */
const SHARED_TABLES: readonly TableName[] = ['rules', 'cluster', 'resyncs'];

/** An object's own rows, which it depends on without that having to be noted. */
const OWN_TABLES: readonly TableName[] = [
  'objects',
  'bodies',
  'verdicts',
  'generated',
  'triggers',
  'writes',
  'attempts',
  'reconciliations',
];

/**
 * The projections, knowing which objects may now be decided differently. It learns that by noting
 * what `decide` reads, and shares nothing with the planner's dirty set, so it finds what that misses.
 */
export class TrackedTables extends PackedTables {
  readonly #readers = new Map<string, Set<string>>();
  readonly #stale = new Set<string>();
  readonly #timers = new Map<string, Instant>();
  #nextTimer: Instant | undefined;
  #areAllStale = false;
  #decider = DECIDER_VERSION;
  /** Those that have gone since the readers were last swept. */
  readonly #dead = new Set<string>();
  readonly controllers: readonly Controller[];

  constructor(controllers: readonly Controller[] = CONTROLLERS) {
    super();
    this.controllers = controllers;
  }

  override set<Name extends TableName>(table: Name, partition: string, rows: readonly Row<Name>[]): void {
    const places = placesOf(table, [...this.rows(table, partition), ...rows]);
    super.set(table, partition, rows);
    if (SHARED_TABLES.includes(table)) this.#areAllStale = true;
    if (OWN_TABLES.includes(table)) this.#touch(partition);
    for (const [source, key] of [[table, partition], ...places]) {
      for (const uid of this.#readers.get(`${source}/${key}`) ?? []) this.#stale.add(uid);
      this.#readers.delete(`${source}/${key}`);
    }
  }

  /** No verdict changes by time alone before this. */
  get nextTimer(): Instant | undefined {
    return this.#nextTimer;
  }

  /** Every verdict that differs from the log's at this time. */
  allChanges(basis: number, time: Instant, decider: number = DECIDER_VERSION): Decision[] {
    if (decider !== this.#decider) [this.#decider, this.#areAllStale] = [decider, true];
    if (this.#areAllStale) for (const uid of this.bodies.keys()) this.#stale.add(uid);
    this.#areAllStale = false;
    if (this.#nextTimer !== undefined && this.#nextTimer <= time) this.#fireTimers(time);
    const uids = [...this.#stale];
    this.#stale.clear();
    return uids.flatMap((uid) =>
      decisionsDue(this.controllers, this.#viewFor(uid), uid, { basis, time, decider }),
    );
  }

  #touch(uid: string): void {
    const [wakeAt] = [
      ...this.rows('verdicts', uid),
      ...this.rows('writes', uid),
      ...this.rows('reconciliations', uid),
    ]
      .flatMap((verdict) => verdict.wakeAt ?? [])
      .sort();
    if (wakeAt === undefined) this.#timers.delete(uid);
    else this.#setTimer(uid, wakeAt);
    if (this.rows('objects', uid)[0]?.goneAt) this.#noteGone(uid);
    else {
      this.#stale.add(uid);
      this.#dead.delete(uid);
    }
  }

  /** A sweep reads every reader, so it waits until as many objects have gone as still exist. */
  #noteGone(uid: string): void {
    this.#stale.delete(uid);
    if (this.#dead.add(uid).size < this.bodies.size) return;
    for (const [key, readers] of this.#readers) {
      for (const reader of readers) if (this.#dead.has(reader)) readers.delete(reader);
      if (readers.size === 0) this.#readers.delete(key);
    }
    this.#dead.clear();
  }

  #setTimer(uid: string, wakeAt: Instant): void {
    this.#timers.set(uid, wakeAt);
    if (this.#nextTimer === undefined || wakeAt < this.#nextTimer) this.#nextTimer = wakeAt;
  }

  #fireTimers(time: Instant): void {
    this.#nextTimer = undefined;
    for (const [uid, wakeAt] of this.#timers) {
      if (wakeAt > time) this.#setTimer(uid, wakeAt);
      else if (this.#timers.delete(uid)) this.#stale.add(uid);
    }
  }

  #viewFor(uid: string): View {
    const note = (key: string): unknown =>
      this.#readers.set(key, (this.#readers.get(key) ?? new Set<string>()).add(uid));
    return {
      rows: (table, partition) => {
        const isImplied = SHARED_TABLES.includes(table) || (partition === uid && OWN_TABLES.includes(table));
        if (!isImplied) note(`${table}/${partition}`);
        return this.rows(table, partition);
      },
      lookUp: (index, key) => {
        note(`${index}/${key}`);
        return this.lookUp(index, key);
      },
    };
  }
}
