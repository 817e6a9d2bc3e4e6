import { controlsFrom } from '@sexton/controls';
import { plus } from '@sexton/model';
import { prune } from '@sexton/retention';
import { ProcessClock } from '@sexton/simulator';
import { replay } from '@sexton/verify';
import { MemoryStore } from '../../packages/store/src/memory/memory-store.ts';

/** The person at the keyboard, who approves whatever they are shown, and takes a while to. */
export class Operator {
  readonly #world;
  readonly controls;
  readonly store;

  constructor(world) {
    this.#world = world;
    const clock = new ProcessClock(world.timeline);
    const store = new MemoryStore({ build: 'simulation', process: 'operator' }, clock, world.database);
    this.store = store;
    this.controls = controlsFrom(store, clock, 'store');
  }

  /** What is about to be dropped must replay first. `laterMs` is how long the operator has been away, for what is forgotten. */
  async prune(ageMs, laterMs = 0) {
    const world = this.#world;
    for (const { type, position, message } of (await replay(this.store)).mismatches)
      world.violate('replay', `${type} at ${position}: ${message}`);
    const now = world.timeline.now();
    return prune(this.store, { now: () => plus(now, laterMs) }, plus(now, -ageMs), null);
  }

  async approveAll(thinkMs = 0) {
    const { database, timeline } = this.#world;
    for (const { name, spec } of database.tables.rows('rules', '')) {
      if (spec.mode !== 'Enforce') continue;
      const proposal = await this.controls.propose({ rule: name });
      timeline.after(thinkMs, () => this.controls.approve(proposal, 'operator'));
    }
  }
}
