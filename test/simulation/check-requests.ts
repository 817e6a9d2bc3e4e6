import { elapsedMs, SEND_WITHIN_MS } from '@sexton/model';
import { FAULT_IN_COMMAND } from './commands/check-commands.ts';

const keyOf = ({ kind, namespace, name, uid, resourceVersion }) =>
  [kind, namespace, name, uid, resourceVersion].join('/');

/** Holds each request that could change the cluster to having an open attempt of its own, and hitting only its target. */
export function checkRequests(world) {
  const unspent = new Map();
  let checked = 0;

  return {
    /** Is told of a request as it leaves its process. */
    onSend(process, effect, target) {
      for (const record of world.records.slice(checked)) {
        if (record.type === 'attempt') unspent.set(record.position, record);
        if (record.type === 'outcome') unspent.delete(record.data.attempt);
      }
      checked = world.records.length;
      const attempt = [...unspent.values()].findLast(
        ({ data, ...record }) =>
          record.process === process && data.effect === effect && keyOf(data.target) === keyOf(target),
      );
      if (!attempt)
        world.violate(
          'write-without-record',
          `A request for ${keyOf(target)} has no open attempt of its own.`,
        );
      else if (elapsedMs(attempt.at, world.timeline.now()) > SEND_WITHIN_MS)
        world.violate('late-write', `Record ${attempt.position} was sent after its deadline.`);
      unspent.delete(attempt?.position);
      const request = {
        attempt: attempt?.position,
        controller: attempt?.data.controller,
        effect,
        target,
        sentAtMs: world.timeline.nowMs,
      };
      world.requests.push(request);
      if (effect !== 'delete') world.writes += 1;
      return request;
    },

    /** Is told of a request that the API server has carried out. */
    onChange(request, before, after?) {
      const { controller, effect, target, sentAtMs } = request;
      const fault = effect === 'delete' ? 'wrong-deletion' : 'wrong-write';
      request.hasLanded = true;
      if (before && before.metadata.uid !== target.uid)
        world.violate(fault, `${before.metadata.uid} was hit in place of ${target.uid}.`);
      if (effect === 'delete') world.deletedBySexton.add(before.metadata.uid);

      // The stories judge what the rules do. To them, a command is one more user of the cluster.
      if (controller in FAULT_IN_COMMAND) {
        const what = FAULT_IN_COMMAND[controller]({ effect, before, after });
        if (what) world.violate(fault, `A ${controller} ${what}: ${keyOf(target)}.`);
      } else if (effect === 'delete') {
        for (const listener of world.deletionListeners) listener(before, sentAtMs);
      } else {
        for (const listener of world.writeListeners) listener(before, after);
      }
    },
  };
}
