import type { IncomingMessage } from 'node:http';
import { readAtMost } from '@sexton/host';
import {
  clipMiddle,
  dig,
  digText,
  type Failure,
  type FailureReason,
  type Json,
  type KindInfo,
  type ObjectName,
  parseJson,
  redactText,
  splitKind,
} from '@sexton/model';

/** A page of 500 objects is some 3 MB. One over this limit is asked for again in smaller pages. */
export const MAX_REPLY_BYTES = 64 * 1024 * 1024;

export interface Opened {
  readonly type: 'opened';
  readonly response: IncomingMessage;
}

export interface Reply {
  readonly type: 'reply';
  readonly status: number;
  /** Undefined if the body is not JSON. */
  readonly json: Json | undefined;
  readonly retryAfterMs: number | undefined;
}

export function failure(reason: FailureReason, message: string): Failure {
  return { type: 'failed', reason, message: clipMiddle(/[.?!]$/.test(message) ? message : `${message}.`) };
}

export async function readReply(opened: Opened | Failure): Promise<Reply | Failure> {
  if (opened.type === 'failed') return opened;
  const { response } = opened;
  const body = await readAtMost(response, MAX_REPLY_BYTES).catch(() => 'cut' as const);
  if (body === 'cut') return failure('no-reply', 'The reply was cut short');
  if (body === null) return failure('malformed', 'The reply is larger than 64 MB');
  const json = parseJson(body.toString());
  return {
    type: 'reply',
    status: response.statusCode ?? 0,
    json,
    retryAfterMs: retryAfterOf(response, json),
  };
}

export function isSuccess({ status }: Reply): boolean {
  return status >= 200 && status < 300;
}

export function isStatus(json: Json | undefined): boolean {
  return digText(json, 'kind') === 'Status' && digText(json, 'metadata', 'uid') === undefined;
}

/** The failure for a reply that the caller did not expect. Only a Status is quoted, and its message is redacted. */
export function toFailure({ status, json, retryAfterMs }: Omit<Reply, 'type'>): Failure {
  const message = isStatus(json) ? digText(json, 'message') : undefined;
  const reason = isFromAdmission(message ?? '') ? 'denied' : reasonOf(status);
  const fallback =
    reason === 'malformed' ? 'The reply is not what Kubernetes sends' : `The server answered ${status}`;
  return { ...failure(reason, message ? redactText(message) : fallback), retryAfterMs };
}

export function isFromAdmission(message: string): boolean {
  return /admission webhook|ValidatingAdmissionPolicy/.test(message);
}

function reasonOf(status: number): FailureReason {
  // These mean that a gateway stopped waiting. The request may still be carried out.
  if (status === 502 || status === 504) return 'no-reply';
  if (status >= 500) return 'server-error';
  const known: Record<number, FailureReason> = {
    401: 'unauthorized',
    403: 'forbidden',
    404: 'not-served',
    429: 'throttled',
  };
  return known[status] ?? (status >= 400 ? 'denied' : 'malformed');
}

export function retryAfterOf({ headers }: IncomingMessage, json: Json | undefined): number | undefined {
  const given = headers['retry-after'] ?? dig(json, 'details', 'retryAfterSeconds');
  if (given === undefined) return undefined;
  const waitMs = /^\d+(\.\d+)?$/.test(String(given))
    ? Number(given) * 1000
    : Date.parse(String(given)) - Date.now();
  return waitMs > 0 ? waitMs : undefined;
}

/** A 404 also comes from an unserved version, a proxy or a webhook. Only one that names the object counts. */
export function saysNotFound({ status, json }: Reply, info: KindInfo, { name }: ObjectName): boolean {
  return (
    status === 404 &&
    digText(json, 'reason') === 'NotFound' &&
    digText(json, 'details', 'name') === name &&
    digText(json, 'details', 'kind') === info.plural &&
    (digText(json, 'details', 'group') ?? '') === splitKind(info.kind).group
  );
}
