import { request as httpRequest } from 'node:http';
import { request as httpsRequest } from 'node:https';
import { text } from 'node:stream/consumers';
import {
  type Answers,
  approval,
  type Controls,
  deletionsPage,
  generatedPage,
  history,
  ingestion,
  pauseState,
  proposal,
  replayReport,
  status,
  tree,
  validation,
  why,
} from '@sexton/audit';
import { digText, messageOf, Problem, parseJson } from '@sexton/core';
import type { z } from 'zod';

const SILENCE_MS = 60_000;

/** Puts the questions and the commands to a running Sexton. */
export function remoteAnswers(server: string): Answers & Controls {
  const address = server.includes('://') ? server : `http://${server}`;
  if (!URL.canParse(address) || !/^https?:/i.test(address)) {
    throw new Problem('input', '--server takes a URL such as http://127.0.0.1:7171.');
  }
  const { origin, pathname } = new URL(address);

  const ask = async <T>(route: string, schema: z.ZodType<T>, query: object, body?: object): Promise<T> => {
    const url = new URL(`${pathname.replace(/\/$/, '')}/api/v1/${route}`, address);
    for (const [key, value] of Object.entries(query))
      if (value !== undefined) url.searchParams.set(key, String(value));
    const reply = await send(url, body, route === 'replay' ? 0 : SILENCE_MS).catch((error: unknown) => {
      throw new Problem('unavailable', `Cannot reach Sexton at ${origin}: ${messageOf(error)}.`);
    });
    const json = parseJson(reply);
    const parsed = schema.safeParse(json);
    if (parsed.success) return parsed.data;
    const [code, message] = [digText(json, 'error', 'code'), digText(json, 'error', 'message')];
    if (message && code !== 'no-route')
      throw new Problem(code === 'input' || code === 'not-found' ? code : 'unavailable', message);
    throw new Problem(
      'unavailable',
      `${origin} does not answer as Sexton's API does. Does that process have the api role?`,
    );
  };
  return {
    status: () => ask('status', status, {}),
    deletions: (query) => ask('deletions', deletionsPage, query),
    generated: (query) => ask('generated', generatedPage, query),
    why: (query) => ask('why', why, query),
    history: (query) => ask('history', history, query),
    tree: (query) => ask('tree', tree, query),
    replay: (range) => ask('replay', replayReport, range),
    validate: (files) => ask('validate', validation, {}, { files }),
    propose: (query) => ask('proposal', proposal, {}, query),
    approve: (request, username) => ask('approve', approval, {}, { ...request, username }),
    pause: (note, username) => ask('pause', pauseState, {}, { note, username }),
    ingest: (requests) => ask('ingest-audit', ingestion, {}, { requests }),
    resume: (username) => ask('resume', pauseState, {}, { username }),
  };
}

/** Not `fetch`, which gives up after five minutes. A replay can take longer. */
function send(url: URL, body: object | undefined, silenceMs: number): Promise<string> {
  return new Promise((resolve, reject) => {
    const options = body ? { method: 'POST', headers: { 'Content-Type': 'application/json' } } : {};
    const request = (url.protocol === 'https:' ? httpsRequest : httpRequest)(
      url,
      { ...options, agent: false },
      (response) => resolve(text(response)),
    );
    request.setTimeout(silenceMs, () => request.destroy(new Error('it gave no answer for a minute')));
    request.on('error', reject).end(body && JSON.stringify(body));
  });
}
