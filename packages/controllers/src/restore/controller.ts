import type { Controller } from '@sexton/engine';
import {
  type AttemptOf,
  addressOf,
  COMMAND_BACKOFF,
  DECIDER_VERSION,
  describePause,
  type ObjectName,
  type RestoreRequest,
  SLOTS,
} from '@sexton/model';
import { rowOf, WHOLE } from '@sexton/state';

/** Creates a deleted object again, from a manifest that a person has asked for, and sends the patches that go with that. */
export const restoreController: Controller<'restore', RestoreRequest> = {
  name: 'restore',
  version: DECIDER_VERSION,
  backoff: COMMAND_BACKOFF,
  subjectOf: (record) => {
    const { uid, by, source } = record;
    return { uid, by, source, write: record.type === 'decision' ? record.write : writeIn(record) };
  },

  decide(view, request) {
    const { uid, by, write } = request;
    // After a conflict, the newer version may need no patch.
    if (write.effect === 'patch' && write.patch === '[]') return [];
    const [pause, object] = [rowOf(view, 'pauses', WHOLE), rowOf(view, 'objects', uid)];
    const about = { ...request, target: write.target };
    if (pause) {
      const detail = `${describePause(pause)} Run "sexton resume", or pipe the manifest to "kubectl create -f -".`;
      return [{ ...about, action: 'hold', reason: 'paused', detail }];
    }
    if (!(object?.goneAt || object?.terminating) || !mayWrite(write, object))
      return [
        { ...about, action: 'hold', reason: 'not-deleted', detail: 'The log does not show it as deleted.' },
      ];
    return [{ ...about, action: 'write', reason: 'requested', detail: `${by.username} asked for it.` }];
  },

  requestFor(_view, { uid, by, source, write }) {
    return {
      uid,
      slot: write.effect === 'create' ? SLOTS.restore : SLOTS.restorePatch,
      by,
      source,
      ...write,
    };
  },
};

/** A restore writes under the deleted object's name, and nowhere else but to the volume of a claim. */
function mayWrite({ effect, target }: RestoreRequest['write'], deleted: ObjectName): boolean {
  const isToVolume = effect === 'patch' && target.kind === 'PersistentVolume';
  return addressOf(target) === addressOf(deleted) || (isToVolume && deleted.kind === 'PersistentVolumeClaim');
}

function writeIn(attempt: AttemptOf<'restore'>): RestoreRequest['write'] {
  const {
    type: _,
    controller: _name,
    decider: _version,
    decision: _decision,
    slot: _slot,
    ...request
  } = attempt;
  const { uid: _uid, by: _by, source: _source, ...write } = request;
  return write;
}
