import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import type { Cluster, WriteReply } from '@sexton/engine';
import {
  apiVersionOf,
  dig,
  digText,
  type Failure,
  hasStandIn,
  instantOf,
  isCustomKind,
  isJsonObject,
  type KindInfo,
  messageOf,
  type ObjectName,
  Problem,
  splitKind,
  WRITE_TIMEOUT_MS,
} from '@sexton/model';
import { Credentials } from './credentials.ts';
import { discover } from './discover.ts';
import type { KubeContext } from './kubeconfig.ts';
import { failure, isFromAdmission, isStatus, isSuccess, type Reply, readReply, toFailure } from './reply.ts';
import { type Request, Transport } from './transport.ts';
import { toWatch } from './watch-stream.ts';

const SILENCE_MS = { read: 10_000, list: 60_000, write: 30_000 };

/** Without `Strict`, the server would drop a template's misspelt field and say nothing. */
const WRITE_OPTIONS = `fieldManager=sexton&fieldValidation=Strict&timeout=${WRITE_TIMEOUT_MS}ms`;

const METADATA_ONLY = 'application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1,application/json';

const UNCONDITIONAL = failure(
  'invalid',
  'The object has no uid or no version, so a write cannot be made conditional',
);

export function connectCluster(context: KubeContext, userAgent: string): Cluster & { close(): void } {
  const url = new URL(context.cluster.server);
  const server = url.origin + url.pathname.replace(/\/$/, '');
  const credentials = new Credentials(context);
  const transport = new Transport(url, credentials, userAgent);
  const send = async (request: Request): Promise<Reply | Failure> => readReply(await transport.open(request));

  return {
    server,
    authority: authorityOf(context, server),
    close: () => credentials.close(),
    discover: (signal) => discover(transport, signal),

    async time(signal) {
      const opened = await transport.open({
        method: 'GET',
        path: '/version',
        silenceMs: SILENCE_MS.read,
        signal,
      });
      if (opened.type === 'failed') return opened;
      // Even a refusal has the date.
      const atMs = Date.parse(opened.response.resume().headers.date ?? '');
      return atMs > 0
        ? { type: 'time', at: instantOf(atMs) }
        : failure('malformed', 'The reply has no Date header');
    },

    async list(info, { namespace, limit, continueToken, metadataOnly }, signal) {
      // With no resourceVersion, the list is consistent, and all its pages show one moment.
      const query = new URLSearchParams({
        limit: String(limit),
        ...(continueToken && { continue: continueToken }),
      });
      const silenceMs = limit === 1 ? SILENCE_MS.read : SILENCE_MS.list;
      const reply = await send({
        method: 'GET',
        path: `${collectionPath(info, namespace)}?${query}`,
        ...(metadataOnly && { accept: METADATA_ONLY }),
        silenceMs,
        signal,
      });
      if (reply.type === 'failed') return reply;
      if (reply.status === 410) return { type: 'expired' };
      const items = dig(reply.json, 'items');
      const objects = items === null ? [] : items;
      const resourceVersion = digText(reply.json, 'metadata', 'resourceVersion') ?? '';
      const isList =
        resourceVersion !== '' ||
        (isCustomKind(info.kind) && /List$/.test(digText(reply.json, 'kind') ?? ''));
      if (!isSuccess(reply) || !isList || !Array.isArray(objects) || !objects.every(isJsonObject)) {
        return toFailure(reply);
      }
      return {
        type: 'page',
        objects,
        resourceVersion,
        continueToken: digText(reply.json, 'metadata', 'continue') || undefined,
      };
    },

    async watch(info, { namespace, resourceVersion, timeoutMs }, signal) {
      const seconds = Math.ceil(timeoutMs / 1000);
      const query = new URLSearchParams({
        watch: 'true',
        allowWatchBookmarks: 'true',
        resourceVersion,
        timeoutSeconds: String(seconds),
      });
      const path = `${collectionPath(info, namespace)}?${query}`;
      const opened = await transport.open({ method: 'GET', path, silenceMs: SILENCE_MS.read, signal });
      if (opened.type === 'opened' && opened.response.statusCode === 200)
        return toWatch(opened.response, seconds * 1000);
      const reply = await readReply(opened);
      if (reply.type === 'failed') return reply;
      return reply.status === 410 ? { type: 'expired' } : toFailure(reply);
    },

    async get(info, object, signal) {
      const reply = await send({
        method: 'GET',
        path: objectPath(info, object),
        silenceMs: SILENCE_MS.read,
        signal,
      });
      if (reply.type === 'failed') return reply;
      if (saysNotFound(reply, info, object)) return { type: 'absent' };
      const { json } = reply;
      const isTheObject =
        isSuccess(reply) && isJsonObject(json) && digText(json, 'metadata', 'name') === object.name;
      return isTheObject ? { type: 'found', object: json } : toFailure(reply);
    },

    async patchStatus(info, target, status, signal) {
      const { uid, resourceVersion } = target;
      const reply = await send({
        method: 'PATCH',
        path: `${objectPath(info, target)}/status`,
        body: { metadata: { uid, resourceVersion }, status },
        silenceMs: SILENCE_MS.read,
        signal,
      });
      if (reply.type === 'failed') return reply;
      if (saysNotFound(reply, info, target)) return { type: 'absent' };
      if (reply.status === 409) return { type: 'conflict' };
      return isSuccess(reply) ? { type: 'patched' } : toFailure(reply);
    },

    async create(info, name, manifest, sendWithinMs) {
      const path = `${collectionPath(info, name.namespace)}?${WRITE_OPTIONS}`;
      const reply = await send({
        method: 'POST',
        path,
        body: manifest,
        sendWithinMs,
        silenceMs: SILENCE_MS.write,
      });
      if (reply.type === 'failed') return reply;
      return digText(reply.json, 'reason') === 'AlreadyExists' && reply.status === 409
        ? { type: 'conflict' }
        : toWriteReply(reply, name);
    },

    async patch(info, target, operations, sendWithinMs) {
      if (hasStandIn(target)) return UNCONDITIONAL;
      const preconditions = [
        { op: 'test', path: '/metadata/uid', value: target.uid },
        { op: 'replace', path: '/metadata/resourceVersion', value: target.resourceVersion },
      ];
      const path = `${objectPath(info, target)}?${WRITE_OPTIONS}`;
      const body = [...preconditions, ...operations];
      const reply = await send({ method: 'PATCH', path, body, sendWithinMs, silenceMs: SILENCE_MS.write });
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
      const reply = await send({
        method: 'DELETE',
        path: objectPath(info, target),
        body,
        sendWithinMs,
        silenceMs: SILENCE_MS.write,
      });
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

/** A 404 also comes from an unserved version, a proxy or a webhook. Only one that names the object counts. */
function saysNotFound({ status, json }: Reply, info: KindInfo, { name }: ObjectName): boolean {
  return (
    status === 404 &&
    digText(json, 'reason') === 'NotFound' &&
    digText(json, 'details', 'name') === name &&
    digText(json, 'details', 'kind') === info.plural &&
    (digText(json, 'details', 'group') ?? '') === splitKind(info.kind).group
  );
}

function collectionPath(info: KindInfo, namespace: string): string {
  const root = splitKind(info.kind).group === '' ? '/api' : '/apis';
  const scope = info.namespaced && namespace !== '' ? `/namespaces/${encodeURIComponent(namespace)}` : '';
  return `${root}/${apiVersionOf(info)}${scope}/${info.plural}`;
}

function objectPath(info: KindInfo, { namespace, name }: ObjectName): string {
  // Without a name the path would be the whole collection.
  if (name === '') throw new Error(`A ${info.kind} has no name.`);
  return `${collectionPath(info, namespace)}/${encodeURIComponent(name)}`;
}

function authorityOf({ cluster }: KubeContext, server: string): string {
  const { 'certificate-authority': file, 'certificate-authority-data': data } = cluster;
  try {
    const certificates = file ? readFileSync(file, 'utf8') : Buffer.from(data ?? '', 'base64').toString();
    return createHash('sha256')
      .update(certificates.replace(/\s/g, '') || server)
      .digest('hex');
  } catch (error) {
    throw new Problem('input', `Cannot read the kubeconfig's certificate-authority: ${messageOf(error)}.`);
  }
}
