import { TaskGroup } from '@sexton/engine';

/**
 * Whether reflectors must use short watches, to prove that they are current. A silent watch proves nothing, as a
 * dead connection is silent too. A watch that ends on time does prove it.
 */
export class ShortWatchMode {
  #longWatches = new TaskGroup();

  /** This signal is aborted while the mode is on, which ends every long watch. */
  get longWatchSignal(): AbortSignal {
    return this.#longWatches.signal;
  }

  set(isOn: boolean): void {
    if (isOn) this.#longWatches.stop();
    else if (this.longWatchSignal.aborted) this.#longWatches = new TaskGroup();
  }
}
