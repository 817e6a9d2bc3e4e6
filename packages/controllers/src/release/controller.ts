import type { Controller } from '@sexton/engine';
import {
  COMMAND_BACKOFF,
  canonicalJson,
  DECIDER_VERSION,
  FINALIZER,
  finalizerPatch,
  type ReleaseRequest,
  SLOTS,
} from '@sexton/model';

/**
 * Takes Sexton's finalizer, and no other, off an object that a person has found it on.
 * It runs during a pause, as it is the way out when Sexton itself is what is wrong.
 */
export const releaseController: Controller<'release', ReleaseRequest> = {
  name: 'release',
  version: DECIDER_VERSION,
  backoff: COMMAND_BACKOFF,
  runsWhilePaused: true,
  subjectOf: ({ by, target, finalizers }) => ({ by, target, finalizers }),

  decide(_view, request) {
    if (!request.finalizers.includes(FINALIZER)) return [];
    return [
      { ...request, action: 'write', reason: 'requested', detail: `${request.by.username} asked for it.` },
    ];
  },

  requestFor(_view, { by, target, finalizers }) {
    const patch = canonicalJson(finalizerPatch(finalizers, false));
    return { uid: target.uid, slot: SLOTS.release, by, finalizers, effect: 'patch', target, patch };
  },
};
