import type { Clock, Witness } from '@sexton/engine';
import { type Head, type Instant, plus, type Rollback } from '@sexton/model';
import type { Database } from '../postgres/database.ts';
import { Statement } from '../postgres/statement.ts';
import { pastRow, selectPast } from '../sql/select-past.ts';
import { findRollback } from './find-rollback.ts';
import { type Identity, readServerIdentity } from './origin.ts';
import { decodeSeenHead, encodeSeenHead, type SeenHead } from './seen-head.ts';

/** The witness may be asked under the log's lock, and a Redis that is away must not hold that up. */
const WITNESS_TIMEOUT_MS = 2000;

export interface Inspection {
  readonly rollback: Rollback | null;
  readonly head: Head;
  /** Whether the store has yet to note this identity and time. */
  readonly isNews: boolean;
  readonly identity: Identity;
  readonly rolledBackAt: Instant | null;
  readonly serverRun: string;
  readonly checked: readonly SeenHead[];
}

/** A query, and what makes an inspection of its row. The sightings are from before it, so a sound store has them all. */
export interface Probe {
  readonly query: string;
  /** Within a transaction. Null on a standby. */
  inspect(db: Database, row: unknown): Promise<Inspection | null>;
}

/** Remembers what one process has seen of the log, and holds the store to it. */
export class RollbackDetector {
  readonly #clock: Clock;
  /** Of an embedded store. */
  readonly #folder: Identity | undefined;
  #witness: Witness | undefined;
  /** The server run that was last found sound, until anything gives cause for doubt. */
  #trusted: Pick<Inspection, 'serverRun' | 'identity'> | undefined;
  #own: SeenHead | undefined;
  /** What other processes have appended or seen. Each is dropped once the store has been held to it. */
  #announced: SeenHead | undefined;
  #witnessed: SeenHead | undefined;

  constructor(clock: Clock, folder: Identity | undefined) {
    this.#clock = clock;
    this.#folder = folder;
  }

  useWitness(witness: Witness): void {
    this.#witness = witness;
    this.#trusted = undefined;
  }

  /** Takes in the head of an append that the server has announced. */
  hear(head: Head): void {
    if (this.#own && head.position > (this.#announced ?? this.#own).position)
      this.#announced = { ...this.#own, ...head, at: this.#clock.now() };
  }

  /** The server run on which an append at this head needs no inspection, if there is one. */
  trustedAt({ position }: Head): string | undefined {
    return this.#sightings().some((each) => each.position > position) ? undefined : this.#trusted?.serverRun;
  }

  probe(): Probe {
    const sightings = this.#sightings();
    return {
      query: selectPast(sightings.map(({ position }) => position)),
      inspect: (db, row) => this.#inspect(db, row, sightings),
    };
  }

  /** For a store that was found sound, or has committed its pause, and so is now at this head. */
  accept({ serverRun, identity, rolledBackAt, checked }: Inspection, head: Head): void {
    // An inspection that took no lock can end after one that began later.
    if ((this.#own?.rolledBackAt ?? '') > (rolledBackAt ?? '')) return;
    if (this.#own?.rolledBackAt !== rolledBackAt || head.position >= this.#own.position)
      this.#own = { ...head, at: this.#clock.now(), timeline: identity.timeline, rolledBackAt };
    this.#trusted = { serverRun, identity };
    if (checked.some((each) => each === this.#announced)) this.#announced = undefined;
    if (checked.some((each) => each === this.#witnessed)) this.#witnessed = undefined;
  }

  /** For an append on the trusted server run. */
  advance({ position, hash }: Head): void {
    if (this.#own && position >= this.#own.position)
      this.#own = { ...this.#own, position, hash, at: this.#clock.now() };
  }

  /** Gives the witness this process's sighting, and takes its own. One that cannot be reached has none. */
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

  #sightings(): SeenHead[] {
    return [this.#own, this.#announced, this.#witnessed].filter((each) => each !== undefined);
  }

  async #inspect(db: Database, row: unknown, sightings: readonly SeenHead[]): Promise<Inspection | null> {
    let [past, checked] = [pastRow.parse(row), sightings];
    let identity = this.#trusted?.serverRun === past.serverRun ? this.#trusted.identity : null;
    if (!identity) {
      await this.consultWitness();
      checked = this.#sightings();
      const [again] = await new Statement().run(db, selectPast(checked.map(({ position }) => position)));
      past = pastRow.parse(again);
      identity = this.#folder ?? (await readServerIdentity(db));
      if (!identity) return null;
    }
    const rollback = findRollback(past, identity, checked);
    const isNews =
      rollback !== null || past.origin !== identity.origin || past.timeline !== identity.timeline;
    if (isNews) this.#trusted = undefined;
    const earlier = [past, ...checked].flatMap(({ rolledBackAt }) =>
      rolledBackAt ? plus(rolledBackAt, 1) : [],
    );
    return {
      rollback,
      head: { position: past.position, hash: past.hash },
      isNews,
      identity,
      // Later than every earlier one, whatever this machine's clock says.
      rolledBackAt: rollback ? ([this.#clock.now(), ...earlier].sort().at(-1) ?? null) : past.rolledBackAt,
      serverRun: past.serverRun,
      checked,
    };
  }
}
