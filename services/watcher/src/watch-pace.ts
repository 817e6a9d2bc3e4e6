import { TaskGroup } from '@sexton/engine';

/**
 * Whether the feeds have to keep proving that they are current. A silent watch proves nothing, as a dead
 * connection is silent too. One that ends on time does, so they prove it by keeping every watch short.
 */
export class WatchPace {
  #longWatches = new TaskGroup();

  /** It is aborted for as long as watches have to be short. */
  get longWatchSignal(): AbortSignal {
    return this.#longWatches.signal;
  }

  set(isProving: boolean): void {
    if (isProving) this.#longWatches.stop();
    else if (this.longWatchSignal.aborted) this.#longWatches = new TaskGroup();
  }
}
