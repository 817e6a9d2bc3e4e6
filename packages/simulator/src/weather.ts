import type { Cluster } from '@sexton/engine';
import type { ObjectName } from '@sexton/model';
import type { Random } from './random.ts';

type Fault =
  | 'refusal'
  | 'lostReply'
  | 'slowRequest'
  | 'slowWatch'
  | 'brokenWatch'
  | 'shortPage'
  | 'slowStore'
  | 'lostCommit'
  | 'lostJob'
  | 'duplicateJob';

/** Which faults a run has, and how badly. Each seed leaves some out, so that the others get far. */
export class Weather {
  isCalm: boolean;
  apiDown = false;
  storeDown = false;
  /** Sexton cannot reach the API server, but its users can. */
  isPartitioned = false;
  /** Watches that were open at this time never speak again. */
  silencedAtMs = -1;
  /** Kinds whose watches say nothing, and do not end either. */
  readonly silentKinds = new Set<string>();
  readonly forbidden = new Set<string>();
  /** Kinds for which the server answers every request with an error. */
  readonly failing = new Set<string>();
  /** A test's own answers to the next writes. Each is given the server's usual handling, and the target. */
  readonly nextWrites: (<Reply>(usual: () => Reply, target: ObjectName) => Reply)[] = [];
  /** A test's own replies to the next reads of one object. */
  readonly nextReads: Awaited<ReturnType<Cluster['get']>>[] = [];
  readonly #random: Random;
  readonly #rates: Readonly<Record<Fault, number>>;

  constructor(random: Random, isCalm: boolean) {
    this.#random = random;
    this.isCalm = isCalm;
    const sometimes = (most: number): number => (random.chance(0.6) ? random.next() * most : 0);
    this.#rates = {
      refusal: sometimes(0.15),
      lostReply: sometimes(0.15),
      slowRequest: sometimes(0.2),
      slowWatch: sometimes(0.9),
      brokenWatch: sometimes(0.15),
      shortPage: sometimes(1),
      slowStore: sometimes(0.1),
      lostCommit: sometimes(0.01),
      lostJob: sometimes(0.5),
      duplicateJob: sometimes(0.5),
    };
  }

  strikes(fault: Fault): boolean {
    return !this.isCalm && this.#random.chance(this.#rates[fault]);
  }

  delayMs(fault: Fault, atWorstMs: number): number {
    return this.#random.between(1, this.strikes(fault) ? atWorstMs : 10);
  }
}
