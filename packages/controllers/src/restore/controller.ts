import type { Controller } from '@sexton/engine';
import {
  addressOf,
  COMMAND_BACKOFF,
  DECIDER_VERSION,
  describePause,
  type RestoreRequest,
  SLOTS,
} from '@sexton/model';
import { rowOf, WHOLE } from '@sexton/state';

/** Creates a deleted object again, from a manifest that a person has asked for. */
export const restoreController: Controller<'restore', RestoreRequest> = {
  name: 'restore',
  version: DECIDER_VERSION,
  backoff: COMMAND_BACKOFF,
  subjectOf: ({ uid, by, source, target, manifest }) => ({ uid, by, source, target, manifest }),

  decide(view, request) {
    const [pause, object] = [rowOf(view, 'pauses', WHOLE), rowOf(view, 'objects', request.uid)];
    if (pause) {
      const detail = `${describePause(pause)} Run "sexton resume", or pipe the manifest to "kubectl create -f -".`;
      return [{ ...request, action: 'hold', reason: 'paused', detail }];
    }
    if (!(object?.goneAt || object?.terminating) || addressOf(object) !== addressOf(request.target))
      return [
        { ...request, action: 'hold', reason: 'not-deleted', detail: 'The log does not show it as deleted.' },
      ];
    return [
      { ...request, action: 'write', reason: 'requested', detail: `${request.by.username} asked for it.` },
    ];
  },

  requestFor(_view, { uid, by, source, target, manifest }) {
    return { uid, slot: SLOTS.restore, by, source, effect: 'create', target, manifest };
  },
};
