import type { IncomingMessage } from 'node:http';
import {
  dig,
  digText,
  type Failure,
  type FailureReason,
  type Json,
  parseJson,
  redactText,
} from '@sexton/model';
import { failure, type Opened } from './transport.ts';

/** A page of 500 objects is some 3 MB. One over this limit is asked for again in smaller pages. */
export const MAX_REPLY_BYTES = 64 * 1024 * 1024;

export interface Reply {
  readonly type: 'reply';
  readonly status: number;
  /** Undefined if the body is not JSON. */
  readonly json: Json | undefined;
  readonly retryAfterMs: number | undefined;
}

export async function readReply(opened: Opened | Failure): Promise<Reply | Failure> {
  if (opened.type === 'failed') return opened;
  const { response } = opened;
  const chunks: Buffer[] = [];
  let bytes = 0;
  try {
    for await (const chunk of response as AsyncIterable<Buffer>) {
      bytes += chunk.length;
      if (bytes > MAX_REPLY_BYTES) return failure('malformed', 'The reply is larger than 64 MB');
      chunks.push(chunk);
    }
  } catch {
    return failure('no-reply', 'The reply was cut short');
  }
  const json = parseJson(Buffer.concat(chunks).toString());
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

/** Any reply that the caller has no better reading of. Only a Status is quoted, and a webhook's can quote an object. */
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
  // After these the request may yet be carried out: it is the wait for it that has ended.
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

function retryAfterOf({ headers }: IncomingMessage, json: Json | undefined): number | undefined {
  const given = headers['retry-after'] ?? dig(json, 'details', 'retryAfterSeconds');
  if (given === undefined) return undefined;
  const waitMs = /^\d+(\.\d+)?$/.test(String(given))
    ? Number(given) * 1000
    : Date.parse(String(given)) - Date.now();
  return waitMs > 0 ? waitMs : undefined;
}
