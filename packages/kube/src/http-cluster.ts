import type { Cluster } from '@sexton/engine';
import { dig, digText, instantOf, isCustomKind, isJsonObject } from '@sexton/model';
import { discover } from './discover.ts';
import { collectionPath, objectPath } from './paths.ts';
import { failure, isSuccess, readReply, saysNotFound, toFailure } from './reply.ts';
import type { Transport } from './transport.ts';
import { toWatch } from './watch-stream.ts';

const LIST_SILENCE_MS = 60_000;

const METADATA_ONLY = 'application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1,application/json';

export function httpCluster(transport: Transport, server: string, authority: string): Cluster {
  return {
    server,
    authority,
    discover: (signal) => discover(transport, signal),

    async time(signal) {
      const opened = await transport.open({ path: '/version', signal });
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
      const path = `${collectionPath(info, namespace)}?${query}`;
      const silenceMs = limit === 1 ? undefined : LIST_SILENCE_MS;
      const accept = metadataOnly ? METADATA_ONLY : undefined;
      const reply = await transport.send({ path, accept, silenceMs, signal });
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
      const next = digText(reply.json, 'metadata', 'continue') || undefined;
      return { type: 'page', objects, resourceVersion, continueToken: next };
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
      const opened = await transport.open({ path, signal });
      if (opened.type === 'opened' && opened.response.statusCode === 200)
        return toWatch(opened.response, seconds * 1000);
      const reply = await readReply(opened);
      if (reply.type === 'failed') return reply;
      return reply.status === 410 ? { type: 'expired' } : toFailure(reply);
    },

    async get(info, object, signal) {
      const reply = await transport.send({ path: objectPath(info, object), signal });
      if (reply.type === 'failed') return reply;
      if (saysNotFound(reply, info, object)) return { type: 'absent' };
      const { json } = reply;
      const isTheObject =
        isSuccess(reply) && isJsonObject(json) && digText(json, 'metadata', 'name') === object.name;
      return isTheObject ? { type: 'found', object: json } : toFailure(reply);
    },
  };
}
