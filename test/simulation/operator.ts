import { controlsFrom } from '@sexton/audit';
import { MemoryStore } from '@sexton/store';
import { ProcessClock } from './timeline.ts';

/** The person at the keyboard, who approves whatever they are shown, and takes a while to. */
export class Operator {
  readonly #world;
  readonly controls;

  constructor(world) {
    this.#world = world;
    const clock = new ProcessClock(world.timeline);
    const store = new MemoryStore({ build: 'simulation', process: 'operator' }, clock, world.database);
    this.controls = controlsFrom(store, clock, 'store');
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
