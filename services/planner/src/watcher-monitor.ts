import { IdleBackoff, type PlannerContext, termLeaseOf } from '@sexton/engine';
import { type Row, rowOf } from '@sexton/state';

/**
 * Puts a watcher's death in the log, which stops all attempts at once. A dead watcher cannot say
 * that its view has gone stale, and its missing heartbeat would take far longer to.
 */
export class WatcherMonitor {
  readonly idleBackoff: IdleBackoff;
  #watcher: Row<'leaders'> | undefined;
  readonly #context: PlannerContext;
  /** A new leader takes its lease just after its election, so a term must be without it twice. */
  #suspect: number | undefined;

  constructor(context: PlannerContext) {
    this.idleBackoff = new IdleBackoff(context.clock);
    this.#context = context;
  }

  async check(): Promise<void> {
    const { store, term, logger } = this.#context;
    const where = { role: 'watcher', active: true };
    if (this.idleBackoff.isPollDue()) {
      [this.#watcher] = await store.read((snapshot) => snapshot.select('leaders', { where }));
      this.idleBackoff.foundNothing();
    }
    const watcher = this.#watcher;
    const wasSuspect = this.#suspect;
    this.#suspect = watcher && !(await store.isLeased(termLeaseOf(watcher.term))) ? watcher.term : undefined;
    if (wasSuspect === undefined || wasSuspect !== this.#suspect) return;
    await term.append((log) => {
      const current = rowOf(log.view, 'leaders', 'watcher');
      if (current?.active && current.term === wasSuspect) log.add({ type: 'leader-lost', role: 'watcher' });
    });
    logger.warn({ watcher: watcher?.process }, 'The watcher is gone. Nothing is deleted until one leads.');
  }
}
