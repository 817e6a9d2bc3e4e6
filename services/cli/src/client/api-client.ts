import { type Agent, request as httpRequest, type IncomingMessage } from 'node:http';
import { request as httpsRequest } from 'node:https';
import { text } from 'node:stream/consumers';
import { digText, type Json, messageOf, Problem, parseJson } from '@sexton/model';
import type { Operations, ReplyFrom, ROUTES, RouteName } from '@sexton/protocol';
import { progressLine } from '../text/progress-line.ts';

const SILENCE_MS = 60_000;
/** These routes read the whole log before they reply, so they have no timeout. */
const SLOW_ROUTES = ['replay', 'backtest'];

/** A client of a running Sexton's HTTP API. */
export function apiClient(server: string, token: string | undefined): Operations {
  const address = server.includes('://') ? server : `http://${server}`;
  if (!URL.canParse(address) || !/^https?:/i.test(address))
    throw new Problem('input', '--server takes a URL such as http://127.0.0.1:7171.');
  if (token !== undefined && !/^[!-~]+$/.test(token.trim()))
    throw new Problem('input', '--token takes a token, with no spaces in it.');
  const { origin, pathname } = new URL(address);
  const unreachable = (error: unknown): never => {
    throw new Problem('unavailable', `Cannot reach Sexton at ${origin}: ${messageOf(error)}.`);
  };

  /** This does not use `fetch`, which times out after five minutes. */
  const open = async (method: string, route: string, input: object): Promise<IncomingMessage> => {
    const agent = await proxyAgentFor(new URL(address));
    return new Promise<IncomingMessage>((resolve, reject) => {
      const url = new URL(`${pathname.replace(/\/$/, '')}/api/v1/${route}`, address);
      for (const [key, value] of method === 'GET' ? Object.entries(input) : [])
        if (value !== undefined) url.searchParams.set(key, String(value));
      const headers = {
        ...(method === 'POST' && { 'Content-Type': 'application/json' }),
        ...(token && { Authorization: `Bearer ${token.trim()}` }),
      };
      const request = (url.protocol === 'https:' ? httpsRequest : httpRequest)(
        url,
        { method, headers, agent },
        resolve,
      );
      request.setTimeout(SLOW_ROUTES.includes(route) ? 0 : SILENCE_MS, () =>
        request.destroy(new Error('it gave no answer for a minute')),
      );
      request.on('error', reject).end(method === 'POST' ? JSON.stringify(input) : undefined);
    }).catch(unreachable);
  };

  const problemIn = (json: Json | undefined): Problem => {
    const [code, message] = [digText(json, 'error', 'code'), digText(json, 'error', 'message')];
    return message && code !== 'no-route'
      ? new Problem(code === 'input' || code === 'not-found' ? code : 'unavailable', message)
      : new Problem(
          'unavailable',
          `${origin} does not answer as Sexton's API does. Does that process have the api role?`,
        );
  };
  // Replies are not validated. Loading the schemas would double the time that a command takes.
  const ask = async <Name extends RouteName>(
    method: (typeof ROUTES)[Name]['method'],
    name: Name,
    input: object = {},
  ): Promise<ReplyFrom<Name>> => {
    const response = await open(method, name, input);
    const json = parseJson(await text(response).catch(unreachable));
    if (response.statusCode === 200 && response.headers['sexton-build'] && json)
      return json as ReplyFrom<Name>;
    throw problemIn(json);
  };
  return {
    status: () => ask('GET', 'status'),
    deletions: (query) => ask('GET', 'deletions', query),
    transitions: (query) => ask('GET', 'transitions', query),
    timeline: (query) => ask('GET', 'timeline', query),
    rules: () => ask('GET', 'rules'),
    family: (query) => ask('GET', 'family', query),
    generated: (query) => ask('GET', 'generated', query),
    search: (query) => ask('GET', 'search', query),
    why: (query) => ask('GET', 'why', query),
    history: (query) => ask('GET', 'history', query),
    tree: (query) => ask('GET', 'tree', query),
    restore: (query) => ask('GET', 'restore', query),
    cluster: (query) => ask('GET', 'cluster', query),
    objects: (query) => ask('GET', 'objects', query),
    changes: (query) => ask('GET', 'changes', query),
    stuck: (query) => ask('GET', 'stuck', query),
    scan: (query) => ask('GET', 'scan', query),
    backtest: (query) => progressLine.during('Backtesting on the server', ask('POST', 'backtest', query)),
    replay: (range) => progressLine.during('Replaying on the server', ask('GET', 'replay', range)),
    validate: (files) => ask('POST', 'validate', { files }),
    propose: (query) => ask('POST', 'proposal', query),
    approve: (request, username) => ask('POST', 'approve', { ...request, username }),
    pause: (note, username) => ask('POST', 'pause', { note, username }),
    resume: (username) => ask('POST', 'resume', { username }),
    ingest: (requests) => ask('POST', 'ingest-audit', { requests }),
    async export() {
      const response = await open('GET', 'export', {});
      if (response.headers['content-type'] !== 'application/gzip')
        throw problemIn(parseJson(await text(response).catch(unreachable)));
      return (async function* (): AsyncGenerator<Uint8Array> {
        try {
          let bytes = 0;
          for await (const chunk of response) {
            yield chunk;
            bytes += chunk.length;
            progressLine.say(`Exporting: ${(bytes / 2 ** 20).toFixed(1)} MB so far`);
          }
        } catch (error) {
          throw new Problem(
            'unavailable',
            `The export from ${origin} was cut off (${messageOf(error)}). Try again, and run "sexton replay" if it recurs.`,
          );
        }
      })();
    },
  };
}

/** Returns false for a direct connection. The proxy code is loaded only if a proxy is configured. */
async function proxyAgentFor(server: URL): Promise<Agent | false> {
  if (!Object.keys(process.env).some((name) => /^https?_proxy$/i.test(name))) return false;
  const { agentFor, chooseProxy } = await import('@sexton/kube');
  const proxy = chooseProxy(server, null, process.env);
  return proxy ? agentFor(server, proxy, {}) : false;
}
