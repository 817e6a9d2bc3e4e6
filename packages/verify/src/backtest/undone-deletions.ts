import { type Entry, type Identity, identityOf, NAMESPACE } from '@sexton/model';
import { objectNamed, ownersOf, rowOf, type View } from '@sexton/state';

/**
 * The objects that Sexton really deleted and that the proposed rules are to judge afresh, with all that went with
 * them. In the backtest they still exist, as they last were. What other rules did to other objects stays a fact.
 */
export class UndoneDeletions {
  readonly uids = new Set<string>();
  readonly #dependents = new Set<string>();
  readonly #deleted: ReadonlySet<string>;
  readonly #rules: readonly string[];

  /** `deleted` are the uids that some rule did delete; `rules` the names of the proposed ones. */
  constructor(deleted: ReadonlySet<string>, rules: readonly string[]) {
    this.#deleted = deleted;
    this.#rules = rules;
  }

  /** Whether a real record is about one of these deletions, and so is left out of the backtest. */
  spares(view: View, entry: Entry): boolean {
    if (entry.type === 'attempt' && entry.controller === 'cleanup' && this.#deleted.has(entry.uid)) {
      const { uid } = entry;
      if (this.#rules.includes(entry.rule) || view.rows('verdicts', uid).length > 0) this.uids.add(uid);
    }
    const isEnding = entry.type === 'gone' || (entry.type === 'observed' && entry.terminating);
    return isEnding && this.#isSpared(view, entry, new Set());
  }

  /** An object that exists only in the backtest is removed when its name is really used again. */
  displacedBy(view: View, newcomer: Identity): Identity | undefined {
    const holder = objectNamed(view, newcomer);
    const isDisplaced =
      holder?.goneAt === null &&
      holder.uid !== newcomer.uid &&
      (this.uids.has(holder.uid) || this.#dependents.has(holder.uid));
    return isDisplaced ? identityOf(holder) : undefined;
  }

  #isSpared(view: View, object: Identity, asked: Set<string>): boolean {
    if (this.uids.size === 0 || asked.has(object.uid) || rowOf(view, 'objects', object.uid)?.goneAt !== null)
      return false;
    if (this.uids.has(object.uid) || this.#dependents.has(object.uid)) return true;
    asked.add(object.uid);
    const containers = [
      objectNamed(view, { kind: NAMESPACE, namespace: '', name: object.namespace }),
      ...ownersOf(view, object).map((owner) => owner.object),
    ];
    const isSpared = containers.some((container) => container && this.#isSpared(view, container, asked));
    if (isSpared) this.#dependents.add(object.uid);
    return isSpared;
  }
}
