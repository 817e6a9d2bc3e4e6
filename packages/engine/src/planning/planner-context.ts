import type { Controller } from '../controller.ts';
import type { Runtime } from '../ports/runtime.ts';
import type { Store, StoreReader } from '../ports/store.ts';
import type { ReadPorts } from '../reads/live-read.ts';
import type { Term } from '../runtime/leader-election.ts';

/** What the parts of the planner share for one term. They append through the term, so a deposed planner lands nothing. */
export interface PlannerContext extends ReadPorts, Runtime {
  readonly store: StoreReader & Pick<Store, 'onAppend'>;
  readonly term: Term;
  readonly controllers: readonly Controller[];
}
