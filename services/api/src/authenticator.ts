import { createHash } from 'node:crypto';
import type { Caller, Clock, LiveNamespace, Logger, Reviewer, StoreReader } from '@sexton/engine';
import { type Failure, Problem } from '@sexton/model';
import type { Operations } from '@sexton/protocol';
import type { FastifyRequest } from 'fastify';
import { LRUCache } from 'lru-cache';
import pLimit from 'p-limit';
import { controlsFor } from './access/restrict-controls.ts';
import { queriesFor } from './access/restrict-queries.ts';
import { Rights } from './access/rights.ts';
import { HttpError } from './http-error.ts';

/** Reviews are cached this long, so a revoked right or token keeps working for up to this time. */
const REVIEW_TTL_MS = 10_000;
const MAX_CACHED_REVIEWS = 100_000;
const CONCURRENT_REVIEWS = 16;

const TO_REVIEW = 'the ClusterRole system:auth-delegator';
const TO_READ_NAMESPACES = 'the right to get Namespaces';

const LOOPBACK_ADDRESS = /^(::1|(::ffff:)?127(\.\d+){3})$/;
const LOOPBACK_HOST = /^(localhost|127(\.\d+){3}|\[::1\])$/i;
const PROXY_HEADERS = ['forwarded', 'via', 'x-forwarded-for', 'x-real-ip'];

/** Returns the operations that a request's sender may use, or throws. A stream calls it for every page. */
export type Authenticator = (request: FastifyRequest) => Promise<Operations>;

/** Returns the unrestricted operations for one request. */
type OperationsFor = (request: FastifyRequest) => Operations;

export function isLoopback(host: string): boolean {
  return LOOPBACK_ADDRESS.test(host) || host.toLowerCase() === 'localhost';
}

/** Accepts only same-site requests for localhost, which blocks DNS rebinding and cross-site requests. */
export function localAuthenticator(operationsFor: OperationsFor): Authenticator {
  return async (request) => {
    const { socket, protocol, hostname, host, headers } = request;
    // A proxy on this machine connects from loopback, whoever its own client is.
    if (PROXY_HEADERS.some((name) => name in headers))
      throw new Problem(
        'forbidden',
        'This API takes no token, so it answers no request that came through a proxy. Use "sexton run --auth kubernetes".',
      );
    const isSameSite =
      (headers.origin ?? `${protocol}://${host}`) === `${protocol}://${host}` &&
      !/-site$/.test(String(headers['sec-fetch-site']));
    if (LOOPBACK_ADDRESS.test(socket.remoteAddress ?? '') && LOOPBACK_HOST.test(hostname) && isSameSite)
      return operationsFor(request);
    throw new Problem(
      'forbidden',
      'This API takes no token, so it answers only requests for localhost, and none from another site.',
    );
  };
}

export function tokenAuthenticator(
  operationsFor: OperationsFor,
  store: StoreReader,
  reviewer: Reviewer,
  { clock, logger }: { clock: Clock; logger: Logger },
): Authenticator {
  const cachedAuthenticate = reviewCache<Caller | { type: 'nobody' }>(logger, TO_REVIEW);
  const cachedAuthorize = reviewCache<{ type: 'allowed' | 'denied' }>(logger, TO_REVIEW);
  const cachedNamespace = reviewCache<LiveNamespace | { type: 'absent' }>(logger, TO_READ_NAMESPACES);
  return async (request) => {
    const [, token] = /^Bearer +(\S+)$/i.exec(request.headers.authorization ?? '') ?? [];
    if (!token)
      throw new HttpError(
        401,
        'unauthorized',
        'This API takes a Kubernetes bearer token. Give one with --token or SEXTON_TOKEN.',
      );
    const digest = createHash('sha256').update(token).digest('base64');
    const caller = await cachedAuthenticate(digest, () => reviewer.authenticate(token));
    if (caller.type === 'nobody')
      throw new HttpError(401, 'unauthorized', 'Kubernetes does not accept this token. It may have expired.');

    const rights = new Rights(caller.username, store, {
      allows: async (right) =>
        (await cachedAuthorize(digest + JSON.stringify(right), () => reviewer.authorize(caller, right)))
          .type === 'allowed',
      // Cached for each token, so that a caller's first request never sees a Namespace that was just deleted.
      async namespace(name) {
        const found = await cachedNamespace(digest + name, () => reviewer.namespace(name));
        return found.type === 'present' ? found : null;
      },
    });
    const operations = operationsFor(request);
    return {
      ...(await queriesFor(rights, operations, store, clock)),
      ...controlsFor(rights, operations, store),
    };
  };
}

/** A cache for one type of review. A failed review is not cached, and fails the request. */
function reviewCache<Verdict extends { type: string }>(
  logger: Logger,
  needs: string,
): (key: string, review: () => Promise<Verdict | Failure>) => Promise<Verdict> {
  const slots = pLimit(CONCURRENT_REVIEWS);
  const cache = new LRUCache<string, Verdict, () => Promise<Verdict | Failure>>({
    max: MAX_CACHED_REVIEWS,
    ttl: REVIEW_TTL_MS,
    async fetchMethod(_key, _stale, { context: review }) {
      const verdict = await slots(review);
      if (!('reason' in verdict)) return verdict;
      logger.warn(
        { reason: verdict.reason, cause: verdict.message },
        'A review failed, so a request was refused.',
      );
      const advice = verdict.reason === 'forbidden' ? ` Sexton needs ${needs}.` : '';
      throw new Problem(
        'unavailable',
        `Kubernetes did not say who you are or what you may do (${verdict.reason}), so the answer is no.${advice}`,
      );
    },
  });
  return (key, review) => cache.forceFetch(key, { context: review });
}
