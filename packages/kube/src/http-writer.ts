import type { ClusterWriter, WriteReply } from '@sexton/engine';
import {
  dig,
  digText,
  type Failure,
  FIELD_MANAGER,
  hasStandIn,
  isJsonObject,
  type ObjectName,
  WRITE_TIMEOUT_MS,
} from '@sexton/model';
import { collectionPath, objectPath } from './paths.ts';
import {
  failure,
  isFromAdmission,
  isStatus,
  isSuccess,
  type Reply,
  saysNotFound,
  toFailure,
} from './reply.ts';
import type { Request, Transport } from './transport.ts';

const WRITE_SILENCE_MS = 30_000;

/** Without `Strict`, the server would drop a template's misspelt field and say nothing. */
function optionsFor(manager: string): string {
  return `fieldManager=${encodeURIComponent(manager)}&fieldValidation=Strict&timeout=${WRITE_TIMEOUT_MS}ms`;
}

const UNCONDITIONAL = failure(
  'invalid',
  'The object has no uid or no version, so a write cannot be made conditional',
);

export function httpWriter(transport: Transport): ClusterWriter {
  const write = (request: Request): Promise<Reply | Failure> =>
    transport.send({ ...request, silenceMs: WRITE_SILENCE_MS });
  return {
    async patchStatus(info, target, status, signal) {
      const { uid, resourceVersion } = target;
      const reply = await transport.send({
        method: 'PATCH',
        path: `${objectPath(info, target)}/status`,
        body: { metadata: { uid, resourceVersion }, status },
        signal,
      });
      if (reply.type === 'failed') return reply;
      if (saysNotFound(reply, info, target)) return { type: 'absent' };
      if (reply.status === 409) return { type: 'conflict' };
      return isSuccess(reply) ? { type: 'patched' } : toFailure(reply);
    },

    async create(info, name, manifest, sendWithinMs, manager = FIELD_MANAGER) {
      const path = `${collectionPath(info, name.namespace)}?${optionsFor(manager)}`;
      const reply = await write({ method: 'POST', path, body: manifest, sendWithinMs });
      if (reply.type === 'failed') return reply;
      return digText(reply.json, 'reason') === 'AlreadyExists' && reply.status === 409
        ? { type: 'conflict' }
        : toWriteReply(reply, name);
    },

    async patch(info, target, operations, sendWithinMs, subresource) {
      if (hasStandIn(target)) return UNCONDITIONAL;
      const preconditions = [
        { op: 'test', path: '/metadata/uid', value: target.uid },
        { op: 'replace', path: '/metadata/resourceVersion', value: target.resourceVersion },
      ];
      const path = `${objectPath(info, target)}${subresource ? `/${subresource}` : ''}?${optionsFor(FIELD_MANAGER)}`;
      const body = [...preconditions, ...operations];
      const reply = await write({ method: 'PATCH', path, body, sendWithinMs });
      if (reply.type === 'failed') return reply;
      if (saysNotFound(reply, info, target)) return { type: 'absent' };
      // The patch is applied before the version is compared, so on a changed object it may not apply at all.
      const doesNotApply =
        reply.status === 422 &&
        !isInvalid(reply) &&
        /^the server rejected/.test(digText(reply.json, 'message') ?? '');
      return doesNotApply || (reply.status === 409 && digText(reply.json, 'reason') === 'Conflict')
        ? { type: 'conflict' }
        : toWriteReply(reply, target);
    },

    async delete(info, target, propagationPolicy, sendWithinMs) {
      if (hasStandIn(target)) return UNCONDITIONAL;
      const { uid, resourceVersion } = target;
      // Every option goes in the body: when there is one, the server ignores the query.
      const body = {
        apiVersion: 'v1',
        kind: 'DeleteOptions',
        preconditions: { uid, resourceVersion },
        propagationPolicy,
      };
      const reply = await write({ method: 'DELETE', path: objectPath(info, target), body, sendWithinMs });
      if (reply.type === 'failed') return reply;
      const { json } = reply;
      if (saysNotFound(reply, info, target)) return { type: 'absent' };
      if (reply.status === 409 && digText(json, 'reason') === 'Conflict') return { type: 'conflict' };
      const accepted = isStatus(json)
        ? digText(json, 'status') === 'Success'
        : digText(json, 'metadata', 'uid') === uid;
      if (!isSuccess(reply) || !accepted) return toFailure(reply);
      const lingers = reply.status === 202 || digText(json, 'metadata', 'deletionTimestamp') !== undefined;
      return { type: lingers ? 'terminating' : 'deleted' };
    },
  };
}

function toWriteReply(reply: Reply, { name }: ObjectName): WriteReply {
  const { json } = reply;
  const isTheObject =
    isJsonObject(json) && digText(json, 'metadata', 'name') === name && digText(json, 'metadata', 'uid');
  if (isSuccess(reply) && isTheObject) return { type: 'done', object: json };
  const failed = toFailure(reply);
  // After a timeout, or a storage error, the object may have been stored all the same.
  if (reply.status === 500 && failed.reason === 'server-error') return { ...failed, reason: 'no-reply' };
  return isInvalid(reply) && !isFromAdmission(failed.message) ? { ...failed, reason: 'invalid' } : failed;
}

function isInvalid({ status, json }: Reply): boolean {
  return status === 400 || (status === 422 && dig(json, 'details', 'causes') !== undefined);
}
