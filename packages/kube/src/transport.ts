import { setMaxListeners } from 'node:events';
import { request as httpRequest } from 'node:http';
import { request as httpsRequest } from 'node:https';
import { type Failure, messageOf, stringifyJson } from '@sexton/model';
import type { Credentials, RequestAuth } from './credentials.ts';
import { failure, type Opened, type Reply, readReply } from './reply.ts';

export interface Request {
  /** The default is GET. */
  readonly method?: 'GET' | 'POST' | 'DELETE' | 'PATCH';
  /** With its query, and already encoded. */
  readonly path: string;
  readonly accept?: string;
  /** A list is a JSON Patch. */
  readonly body?: object;
  /** If no connection is ready by then, the request is not sent at all. */
  readonly sendWithinMs?: number;
  /** How long the server may stay silent, until the reply's body has been read. */
  readonly silenceMs?: number | undefined;
  readonly signal?: AbortSignal | undefined;
}

const CONNECT_WITHIN_MS = 10_000;
const SILENCE_MS = 10_000;

/** Sends requests to one API server. A failure always says whether the server may have received the request. */
export class Transport {
  readonly #server: URL;
  readonly #credentials: Credentials;
  readonly #userAgent: string;

  constructor(server: URL, credentials: Credentials, userAgent: string) {
    this.#server = server;
    this.#credentials = credentials;
    this.#userAgent = userAgent;
  }

  async send(request: Request): Promise<Reply | Failure> {
    return readReply(await this.open(request));
  }

  /** A 401 means that nothing was done, so the request goes once more with fresh credentials. */
  async open(request: Request): Promise<Opened | Failure> {
    const sendByMs =
      request.sendWithinMs === undefined ? undefined : performance.now() + request.sendWithinMs;
    for (let isRetry = false; ; isRetry = true) {
      const obtaining = this.#credentials.get();
      let reply: Opened | Failure;
      try {
        const access = await obtaining;
        reply = await this.#openOnce(request, access, sendByMs ?? performance.now() + CONNECT_WITHIN_MS);
      } catch (error) {
        return failure('unauthorized', `Cannot use the credentials: ${messageOf(error)}`);
      }
      if (reply.type === 'failed' && /certificate|ssl|tls/i.test(reply.message))
        this.#credentials.expireSoon();
      if (reply.type === 'failed' || reply.response.statusCode !== 401 || isRetry) return reply;
      reply.response.resume();
      this.#credentials.invalidate(obtaining);
    }
  }

  #openOnce(request: Request, access: RequestAuth, sendByMs: number): Promise<Opened | Failure> {
    const { method = 'GET', path, accept = 'application/json', silenceMs = SILENCE_MS, signal } = request;
    // Any number of requests can share a signal, and each stops listening when it ends.
    if (signal) setMaxListeners(0, signal);
    const isTls = this.#server.protocol === 'https:';
    const body = request.body && Buffer.from(stringifyJson(request.body));
    const type =
      method === 'PATCH'
        ? `application/${Array.isArray(request.body) ? 'json' : 'merge'}-patch+json`
        : 'application/json';
    const content = body && { 'Content-Type': type, 'Content-Length': body.length };
    const outgoing = (isTls ? httpsRequest : httpRequest)(this.#server, {
      ...access,
      method,
      // Rancher and others serve the API under a prefix.
      path: this.#server.pathname.replace(/\/$/, '') + path,
      headers: { ...access.headers, ...content, Accept: accept, 'User-Agent': this.#userAgent },
      signal,
    });

    return new Promise((resolve) => {
      let sent = false;
      const fail = (error: unknown): void => {
        clearTimeout(connecting);
        resolve(failure(sent ? 'no-reply' : 'unreachable', messageOf(error)));
        outgoing.destroy();
      };
      const giveUp = (): void => fail(new Error('no connection was made in time'));
      const connecting = setTimeout(giveUp, sendByMs - performance.now());
      // Nothing is written to the socket before this runs, not even the headers.
      const send = (): void => {
        clearTimeout(connecting);
        if (performance.now() > sendByMs) giveUp();
        if (outgoing.destroyed) return;
        sent = true;
        outgoing.setTimeout(silenceMs, () =>
          fail(new Error(`the server was silent for ${silenceMs / 1000}s`)),
        );
        outgoing.end(body);
      };
      outgoing.on('error', fail);
      outgoing.on('response', (response) =>
        resolve({ type: 'opened', response: response.on('error', () => {}) }),
      );
      outgoing.on('socket', (socket) => {
        if (outgoing.reusedSocket || !(isTls || socket.connecting)) send();
        else socket.once(isTls ? 'secureConnect' : 'connect', send);
      });
    });
  }
}
