import type { ReplyFrom, RequestTo, ROUTES, RouteName } from '@sexton/protocol';
import { currentSession, setSession } from './session.ts';

export type Request<Name extends RouteName> = Partial<RequestTo<Name>>;

/** The compiler holds this to the server's own table. */
const METHODS: { readonly [Name in RouteName]: (typeof ROUTES)[Name]['method'] } = {
  status: 'GET',
  deletions: 'GET',
  transitions: 'GET',
  timeline: 'GET',
  rules: 'GET',
  generated: 'GET',
  why: 'GET',
  history: 'GET',
  tree: 'GET',
  family: 'GET',
  restore: 'GET',
  replay: 'GET',
  backtest: 'POST',
  validate: 'POST',
  proposal: 'POST',
  approve: 'POST',
  pause: 'POST',
  resume: 'POST',
  'ingest-audit': 'POST',
};

const PATIENCE_MS = 60_000;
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

export async function ask<Name extends RouteName>(
  name: Name,
  input: Request<Name>,
  signal?: AbortSignal,
): Promise<ReplyFrom<Name>> {
  const [method, session] = [METHODS[name], currentSession()];
  const given = Object.entries(input).filter(([, value]) => value !== undefined);
  const query = new URLSearchParams(
    method === 'GET' ? given.map(([key, value]) => [key, String(value)]) : [],
  );
  const deadline = SLOW_ROUTES.includes(name) ? [] : [AbortSignal.timeout(PATIENCE_MS)];
  const response = await fetch(`/api/v1/${name}?${query}`, {
    method,
    headers: {
      ...(session.token !== null && { Authorization: `Bearer ${session.token}` }),
      ...(method === 'POST' && { 'Content-Type': 'application/json' }),
    },
    body: method === 'POST' ? JSON.stringify(input) : null,
    signal: AbortSignal.any([...deadline, ...(signal ? [signal] : [])]),
  }).catch(() => null);
  const reply = await response?.json().catch(() => null);
  if (response?.ok && reply) return reply;

  if (response?.status === 401 && session === currentSession())
    setSession({ token: null, door: session.token === null ? 'asked' : 'rejected' });
  throw new ApiError(reply?.error?.code ?? 'unreachable', reply?.error?.message ?? 'Sexton does not answer.');
}
