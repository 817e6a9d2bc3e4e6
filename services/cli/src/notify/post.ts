import { request as httpRequest, type IncomingMessage } from 'node:http';
import { request as httpsRequest } from 'node:https';
import { agentFor, chooseProxy, retryAfterOf } from '@sexton/kube';
import type { Failure } from '@sexton/model';

const TIMEOUT_MS = 15_000;

export type Post = (
  body: string,
  headers: Record<string, string>,
  signal: AbortSignal,
) => Promise<Failure | null>;

/** Posts JSON to a URL that is a secret. So a failure has only a status or an error's code, and no redirect is followed. */
export function posterTo(url: URL): Post {
  const agent = agentFor(url, chooseProxy(url, null, process.env), {});
  const request = url.protocol === 'https:' ? httpsRequest : httpRequest;
  return async (body, given, stop) => {
    const timeout = AbortSignal.timeout(TIMEOUT_MS);
    const options = { method: 'POST', agent, headers: { 'Content-Type': 'application/json', ...given } };
    try {
      const response = await new Promise<IncomingMessage>((resolve, reject) => {
        request(url, { ...options, signal: AbortSignal.any([stop, timeout]) }, resolve)
          .on('error', reject)
          .end(body);
      });
      response.destroy();
      const { statusCode = 0 } = response;
      if (statusCode >= 200 && statusCode < 300) return null;
      const reason = statusCode === 429 ? 'throttled' : 'server-error';
      return {
        type: 'failed',
        reason,
        message: `It answered ${statusCode}.`,
        retryAfterMs: retryAfterOf(response, undefined),
      };
    } catch (error) {
      const { code = 'through the proxy' } = error as NodeJS.ErrnoException;
      const message = timeout.aborted
        ? `It gave no answer within ${TIMEOUT_MS / 1000} s.`
        : `It cannot be reached (${code}).`;
      return { type: 'failed', reason: 'no-reply', message };
    }
  };
}
