import { COLLECTOR } from '@sexton/model';
import { z } from 'zod';
import type { TeardownRef } from '../why/teardown.ts';
import type { Request } from './find-request.ts';

const text = z.string();

export const actor = z.object({
  username: text,
  /** With `audit` the name comes from the API server. With `teardown` it comes from the operating system. */
  source: z.enum(['audit', 'teardown']),
  /** It is `recorded` if the request names the object's uid, and `inferred` if it only fits by name and time. */
  certainty: z.enum(['recorded', 'inferred']),
  /** Whom they impersonated. */
  as: text.nullable(),
  /** `delete`, `deletecollection` or `evict`. */
  verb: text,
  userAgent: text.nullable(),
  sourceIp: text.nullable(),
  at: text,
  /** The position of the record that names this actor. */
  position: z.int(),
});
export type Actor = z.infer<typeof actor>;

export function actorOfRequest(request: Request): Actor {
  const { uid, username, as, verb, userAgent, sourceIp, receivedAt: at, position } = request;
  const certainty = uid === null ? 'inferred' : 'recorded';
  return {
    username,
    source: 'audit',
    certainty,
    as,
    verb,
    userAgent: userAgent || null,
    sourceIp,
    at,
    position,
  };
}

export function actorOfTeardown({ by, at, position }: TeardownRef): Actor {
  const request = { as: null, verb: 'delete', userAgent: null, sourceIp: null };
  return { username: by.username, source: 'teardown', certainty: 'recorded', ...request, at, position };
}

export function isCollector({ username, userAgent }: Request): boolean {
  return COLLECTOR.username.test(username) || COLLECTOR.userAgent.test(userAgent);
}
