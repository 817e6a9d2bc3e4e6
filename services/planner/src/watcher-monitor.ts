import { IdleBackoff, type Runtime, type StoreReader, type Term, termLeaseOf } from '@sexton/engine';
import { type Row, rowOf } from '@sexton/state';

/**
 * Puts a watcher's death in the log, which stops all attempts at once. A dead watcher cannot say
 * that its view has gone stale, and its missing heartbeat would take far longer to.
 */
export class WatcherMonitor {
  readonly idleBackoff: IdleBackoff;
  #watcher: Row<'leaders'> | undefined;
  readonly #store: StoreReader;
  readonly #term: Term;
  readonly #runtime: Runtime;
  /** A new leader takes its lease just after its election, so a term must be without it twice. */
  #suspect: number | undefined;

  constructor(store: StoreReader, term: Term, runtime: Runtime) {
    this.idleBackoff = new IdleBackoff(runtime.clock);
    this.#store = store;
    this.#term = term;
    this.#runtime = runtime;
  }

  async check(): Promise<void> {
    const where = { role: 'watcher', active: true };
    if (this.idleBackoff.isPollDue()) {
      [this.#watcher] = await this.#store.read((snapshot) => snapshot.select('leaders', { where }));
      this.idleBackoff.foundNothing();
    }
    const watcher = this.#watcher;
    const wasSuspect = this.#suspect;
    this.#suspect =
      watcher && !(await this.#store.isLeased(termLeaseOf(watcher.term))) ? watcher.term : undefined;
    if (wasSuspect === undefined || wasSuspect !== this.#suspect) return;
    await this.#term.append((log) => {
      const current = rowOf(log.view, 'leaders', 'watcher');
      if (current?.active && current.term === wasSuspect) log.add({ type: 'leader-lost', role: 'watcher' });
    });
    this.#runtime.logger.warn(
      { watcher: watcher?.process },
      'The watcher is gone. Nothing is deleted until one leads.',
    );
  }
}
