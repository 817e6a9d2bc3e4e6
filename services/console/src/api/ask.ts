import type { ReplyFrom, RequestTo, ROUTES, RouteName } from '@sexton/protocol';
import { ROOT } from './root.ts';
import { currentSession, setSession } from './session.ts';

export type Request<Name extends RouteName> = Partial<RequestTo<Name>>;

type PostRoute = {
  [Name in RouteName]: (typeof ROUTES)[Name]['method'] extends 'POST' ? Name : never;
}[RouteName];

/** The compiler checks this against the server's own table. Every other route is a GET. */
const POSTS: Partial<Record<string, 'POST'>> = {
  backtest: 'POST',
  validate: 'POST',
  proposal: 'POST',
  approve: 'POST',
  pause: 'POST',
  resume: 'POST',
  'ingest-audit': 'POST',
} satisfies Record<PostRoute, 'POST'>;

const TIMEOUT_MS = 60_000;
/** These read the whole log before they say anything. */
const SLOW_ROUTES: readonly RouteName[] = ['replay', 'backtest'];

/** The code is the API's, or `unreachable`. */
export class ApiError extends Error {
  readonly code: string;

  constructor(code: string, message: string) {
    super(message);
    this.code = code;
  }
}

/** Whether the same question may well be answered if it is asked again. */
export function isTransient(error: unknown): boolean {
  return error instanceof ApiError && !['input', 'not-found', 'forbidden', 'refused'].includes(error.code);
}

export async function ask<Name extends RouteName>(
  name: Name,
  input: Request<Name>,
  signal?: AbortSignal,
): Promise<ReplyFrom<Name>> {
  const deadline = SLOW_ROUTES.includes(name) ? [] : [AbortSignal.timeout(TIMEOUT_MS)];
  const response = await send(name, input, AbortSignal.any([...deadline, ...(signal ? [signal] : [])]));
  const reply = await response?.json().catch(() => null);
  if (response?.ok && reply) return reply;
  throw new ApiError(reply?.error?.code ?? 'unreachable', reply?.error?.message ?? 'Sexton does not answer.');
}

/** Sends a request with the session's token, and asks for another if that is refused. Null if no response came. */
export async function send(
  name: RouteName | 'events',
  input: object,
  signal: AbortSignal,
): Promise<Response | null> {
  const [method, session] = [POSTS[name] ?? 'GET', currentSession()];
  const given = Object.entries(input).filter(([, value]) => value !== undefined);
  const query = new URLSearchParams(
    method === 'GET' ? given.map(([key, value]) => [key, String(value)]) : [],
  );
  const response = await fetch(new URL(`api/v1/${name}?${query}`, ROOT), {
    method,
    headers: {
      ...(session.token !== null && { Authorization: `Bearer ${session.token}` }),
      ...(method === 'POST' && { 'Content-Type': 'application/json' }),
    },
    body: method === 'POST' ? JSON.stringify(input) : null,
    signal,
  }).catch(() => null);
  if (response?.status === 401 && session === currentSession())
    setSession({ token: null, signIn: session.token === null ? 'asked' : 'rejected' });
  return response;
}
