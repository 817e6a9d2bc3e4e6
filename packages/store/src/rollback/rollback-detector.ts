import type { Clock, Witness } from '@sexton/engine';
import { type Head, type Instant, latest, plus, type Rollback } from '@sexton/model';
import type { Database } from '../postgres/database.ts';
import { Statement } from '../postgres/statement.ts';
import { logStateQuery, logStateRow } from '../sql/log-state.ts';
import { findRollback } from './find-rollback.ts';
import { decodeSeenHead, encodeSeenHead, type SeenHead } from './seen-head.ts';
import { readServerIdentity, type StoreIdentity } from './store-identity.ts';

/** The witness may be asked under the log's lock, so an unreachable Redis must not delay it for long. */
const WITNESS_TIMEOUT_MS = 2000;

export interface CheckResult {
  readonly rollback: Rollback | null;
  readonly head: Head;
  /** Whether `identity` or `rolledBackAt` differs from what the store has recorded. */
  readonly mustBeRecorded: boolean;
  readonly identity: StoreIdentity;
  readonly rolledBackAt: Instant | null;
  readonly serverRun: string;
  readonly checked: readonly SeenHead[];
}

/** A query, and the function that judges its row. The heads were seen before the query runs, so an intact store has them all. */
export interface RollbackCheck {
  readonly query: string;
  /** Call it in a transaction. Returns null on a standby. */
  evaluate(db: Database, row: unknown): Promise<CheckResult | null>;
}

/** Remembers the heads that this process has seen, and checks that the store still has them. */
export class RollbackDetector {
  readonly #clock: Clock;
  /** Set only for an embedded store. */
  readonly #folder: StoreIdentity | undefined;
  #witness: Witness | undefined;
  /** The server run that passed the last check. It is cleared when a new check is needed. */
  #trusted: Pick<CheckResult, 'serverRun' | 'identity'> | undefined;
  #own: SeenHead | undefined;
  /** Heads that other processes have appended or seen. Each is dropped once the store has been checked against it. */
  #notified: SeenHead | undefined;
  #witnessed: SeenHead | undefined;

  constructor(clock: Clock, folder: StoreIdentity | undefined) {
    this.#clock = clock;
    this.#folder = folder;
  }

  useWitness(witness: Witness): void {
    this.#witness = witness;
    this.#trusted = undefined;
  }

  /** Remembers the head from a NOTIFY of an append. */
  onNotified(head: Head): void {
    if (this.#own && head.position > (this.#notified ?? this.#own).position)
      this.#notified = { ...this.#own, ...head, at: this.#clock.now() };
  }

  /** The server run on which an append at this head needs no check, if there is one. */
  trustedAt({ position }: Head): string | undefined {
    return this.#seenHeads().some((each) => each.position > position) ? undefined : this.#trusted?.serverRun;
  }

  beginCheck(): RollbackCheck {
    const seenHeads = this.#seenHeads();
    return {
      query: logStateQuery(seenHeads.map(({ position }) => position)),
      evaluate: (db, row) => this.#evaluate(db, row, seenHeads),
    };
  }

  /** Call it when the store has passed a check, or has committed the pause for a rollback, and is at this head. */
  accept({ serverRun, identity, rolledBackAt, checked }: CheckResult, head: Head): void {
    // A check that took no lock can finish after one that began later.
    if ((this.#own?.rolledBackAt ?? '') > (rolledBackAt ?? '')) return;
    if (this.#own?.rolledBackAt !== rolledBackAt || head.position >= this.#own.position)
      this.#own = { ...head, at: this.#clock.now(), timeline: identity.timeline, rolledBackAt };
    this.#trusted = { serverRun, identity };
    if (checked.some((each) => each === this.#notified)) this.#notified = undefined;
    if (checked.some((each) => each === this.#witnessed)) this.#witnessed = undefined;
  }

  /** Call it after an append on the trusted server run. */
  advance({ position, hash }: Head): void {
    if (this.#own && position >= this.#own.position)
      this.#own = { ...this.#own, position, hash, at: this.#clock.now() };
  }

  /** Sends the witness this process's head, and gets the latest that it has. An unreachable witness is ignored. */
  async consultWitness(): Promise<void> {
    if (!this.#witness) return;
    const waiting = new AbortController();
    const text = await Promise.race([
      this.#witness.exchange(this.#own ? encodeSeenHead(this.#own) : null).catch(() => null),
      this.#clock.sleep(WITNESS_TIMEOUT_MS, waiting.signal).then(() => null),
    ]);
    waiting.abort();
    const isLater = text !== null && !(this.#witnessed && encodeSeenHead(this.#witnessed) > text);
    if (isLater) this.#witnessed = decodeSeenHead(text) ?? this.#witnessed;
  }

  #seenHeads(): SeenHead[] {
    return [this.#own, this.#notified, this.#witnessed].filter((each) => each !== undefined);
  }

  async #evaluate(db: Database, row: unknown, seenHeads: readonly SeenHead[]): Promise<CheckResult | null> {
    let [state, checked] = [logStateRow.parse(row), seenHeads];
    let identity = this.#trusted?.serverRun === state.serverRun ? this.#trusted.identity : null;
    if (!identity) {
      await this.consultWitness();
      checked = this.#seenHeads();
      const [again] = await new Statement().run(db, logStateQuery(checked.map(({ position }) => position)));
      state = logStateRow.parse(again);
      identity = this.#folder ?? (await readServerIdentity(db));
      if (!identity) return null;
    }
    const rollback = findRollback(state, identity, checked);
    const mustBeRecorded =
      rollback !== null || state.origin !== identity.origin || state.timeline !== identity.timeline;
    if (mustBeRecorded) this.#trusted = undefined;
    const earlier = [state, ...checked].map(({ rolledBackAt }) => rolledBackAt && plus(rolledBackAt, 1));
    return {
      rollback,
      head: { position: state.position, hash: state.hash },
      mustBeRecorded,
      identity,
      // Later than every earlier one, whatever this machine's clock says.
      rolledBackAt: rollback ? latest(this.#clock.now(), ...earlier) : state.rolledBackAt,
      serverRun: state.serverRun,
      checked,
    };
  }
}
