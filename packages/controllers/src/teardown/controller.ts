import type { Controller } from '@sexton/engine';
import { LISTS_STALE } from '@sexton/guards';
import { COMMAND_BACKOFF, DECIDER_VERSION, SLOTS } from '@sexton/model';
import { areListsStale, decideStep } from './decide-step.ts';

/** One object in the plan of the teardown at a position. */
export interface TeardownStep {
  readonly teardown: number;
  readonly uid: string;
}

/** Deletes the objects of a recorded plan, as their wave comes. */
export const teardownController: Controller<'teardown', TeardownStep> = {
  name: 'teardown',
  version: DECIDER_VERSION,
  backoff: COMMAND_BACKOFF,
  subjectOf: ({ teardown, target }) => ({ teardown, uid: target.uid }),
  gate: (view, { teardown }, time) => (areListsStale(view, teardown, time) ? LISTS_STALE : null),

  decide(view, { teardown, uid }, _time, version) {
    const verdict = decideStep(view, teardown, uid, version);
    return verdict ? [{ teardown, ...verdict }] : [];
  },

  requestFor(_view, { teardown, target }) {
    return {
      uid: target.uid,
      slot: SLOTS.delete,
      teardown,
      effect: 'delete',
      target,
      propagation: 'Background',
    };
  },
};
