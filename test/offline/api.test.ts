import { get } from 'node:http';
import { Validator } from '@seriousme/openapi-schema-validator';
import { startApi } from '@sexton/api';
import { systemClock } from '@sexton/host';
import { afterAll, expect, test } from 'vitest';
import { z } from 'zod';
import { MemoryStore } from '../../packages/store/src/memory/memory-store.ts';
import { family } from '../simulation/cleanup/workload.ts';
import { World } from '../simulation/world.ts';
import { openEvents } from '../support/events.ts';

const world = new World(1, { isCalm: true });
world.rules.length = 1;
world.start(['watcher', 'planner', 'worker']);
for (const wait of [60_000, 2000]) {
  const remove = family(world, 'a', 3);
  await world.timeline.advance(2000);
  remove();
  await world.timeline.advance(wait);
}
const store = new MemoryStore({ build: 'test', process: 'test' }, world.timeline, world.database);
const api = await startApi({
  host: '127.0.0.1',
  port: 0,
  store,
  clock: { now: () => world.timeline.now(), sleep: systemClock.sleep },
  logger: console,
  servesQueries: true,
});
afterAll(() => api.close());

async function ask(path, init?) {
  const reply = await fetch(`${api.url}/api/v1/${path}`, init);
  return { status: reply.status, ...(await reply.json()) };
}

test.each([
  ['', 8],
  ['state=deleted', 6],
  ['state=Observed,held', 2],
  ['kind=serviceaccounts', 2],
  ['namespace=apps&rule=orphans&since=30s', 3],
  ['since=2031-01-01', 0],
  ['until=30s', 4],
  ['name=1', 2],
  ['name=%25', 0],
  ['after=999999', 0],
])('deletions?%s has %i items', async (query, count) => {
  expect((await ask(`deletions?${query}`)).items).toHaveLength(count);
});

test('pages of deletions add up to the whole, the latest first', async () => {
  const first = await ask('deletions?limit=5');
  const second = await ask(`deletions?limit=5&cursor=${first.next}`);
  expect([[...first.items, ...second.items], second.next]).toEqual([(await ask('deletions')).items, null]);
  expect(first.items[0].at > second.items[0].at).toBe(true);
});

test('why gives the latest life of a name, and lists the other', async () => {
  const [latest, earlier] = (await ask('deletions')).items.filter(({ name }) => name === 'a0');
  expect(await ask('why?object=configmap/a0')).toMatchObject({
    uid: latest.uid,
    otherLives: [{ uid: earlier.uid }],
  });
});

test('replay can be asked for a part of the log', async () => {
  const whole = await ask('replay');
  const part = await ask('replay?from=20&to=30');
  expect(part).toMatchObject({
    records: 11,
    position: 30,
    headHash: world.database.log[29].hash,
    mismatches: [],
  });
  expect(whole.decisions).toBeGreaterThan(part.decisions);
});

test('validate uses the kinds that the log knows', async () => {
  const text =
    '{apiVersion: sexton.dev/v1alpha1, kind: CleanupRule, metadata: {name: r}, spec: {match: {kinds: [Pod]}, when: {expired: {after: 1d}}}}';
  const body = JSON.stringify({ files: [{ file: 'r.yaml', text }] });
  expect(
    await ask('validate', { method: 'POST', headers: { 'Content-Type': 'application/json' }, body }),
  ).toMatchObject({ valid: false, errors: [{ field: 'spec.match.kinds[0]' }] });
});

test.each([
  ['deletions?state=deletd', 400, 'Did you mean "deleted"?'],
  ['deletions?since=soon', 400, 'Cannot read "soon"'],
  ['events?state=deletd', 400, 'Did you mean "deleted"?'],
  ['replay?expectHead=12', 400, 'POSITION:HASH'],
  ['deletions?limit=0', 400, 'limit: It must be from 1 to 100000'],
  ['deletions?causes=true&limit=1001', 400, 'With causes, the limit'],
  ['timeline?since=1m&until=2m', 400, 'is before the time to start from'],
  ['deletions?namespce=a', 400, 'namespce'],
  ['replay?to=999999', 400, 'The log ends at'],
  ['why?object=configmap/a0&namespace=other', 404, 'There is one in apps.'],
  ['why?object=pod/a0', 404, 'Pod is not watched.'],
])('%s is refused with %i and the cause', async (path, status, message) => {
  expect(await ask(path)).toMatchObject({ status, error: { message: expect.stringContaining(message) } });
});

test('a request under another host name gets no answers, but does get the probes', async () => {
  const statusOf = (path) =>
    new Promise((resolve) =>
      get(api.url + path, { headers: { Host: 'example.com' } }, (reply) =>
        resolve(reply.resume().statusCode),
      ),
    );
  expect([await statusOf('/api/v1/status'), await statusOf('/healthz')]).toEqual([403, 200]);
});

test.each(['Forwarded', 'Via', 'X-Forwarded-For', 'X-Real-IP'])(
  'with no tokens, a request that a proxy has marked with %s gets no answer',
  async (name) => {
    expect(await ask('status', { headers: { [name]: '203.0.113.7' } })).toMatchObject({
      status: 403,
      error: { message: expect.stringContaining('--auth kubernetes') },
    });
  },
);

test('a web page cannot give a command, and a program on the machine can', async () => {
  const post = (headers) =>
    ask('pause', { method: 'POST', headers, body: JSON.stringify({ username: 'me' }) });
  const json = { 'Content-Type': 'application/json' };
  expect((await post({ ...json, Origin: 'https://example.com' })).status).toBe(403);
  expect((await post({ 'Content-Type': 'text/plain' })).status).toBe(400);
  expect((await ask('replay', { headers: { 'Sec-Fetch-Site': 'cross-site' } })).status).toBe(403);
  expect((await ask('status')).paused).toBe(null);
  expect((await post(json)).pause.by).toEqual({ username: 'me', via: 'api' });
  expect((await ask('resume', { method: 'POST' })).changed).toBe(true);
});

test('the OpenAPI document is valid, and describes what the routes give', async () => {
  const document = await (await fetch(`${api.url}/api/v1/openapi.json`)).json();
  expect(await new Validator().validate(structuredClone(document))).toEqual({ valid: true });
  for (const path of [
    'status',
    'deletions',
    'why?object=configmap/a0',
    'restore?object=configmap/a0&cascade=true',
    'tree?object=configmap/a0',
    'history?object=configmap/a0',
    'family?object=configmap/a0',
    'deletions?causes=true',
    'transitions?after=0',
    'timeline',
    'rules',
    'replay',
  ]) {
    const { schema } =
      document.paths[`/${path.split('?')[0]}`].get.responses[200].content['application/json'];
    const reply = await (await fetch(`${api.url}/api/v1/${path}`)).json();
    expect(z.fromJSONSchema(schema).safeParse(reply).error, path).toBeUndefined();
  }
  expect(document.paths['/deletions'].get.parameters).toContainEqual(
    expect.objectContaining({ name: 'limit', schema: expect.objectContaining({ type: 'integer' }) }),
  );
});

test('the event stream gives each state that an object has passed through, from wherever it resumes', async () => {
  const streamed = async (headers) => {
    const { text } = await openEvents(`${api.url}/api/v1/events?after=0&name=a0`, headers);
    await expect.poll(text).toContain('event: head');
    return [...text().matchAll(/^event: (deletion|gap)\nid: (\d+)\ndata: (.*)\n\n/gm)].map(
      ([, event, id, data]) => ({ event, id, ...JSON.parse(data) }),
    );
  };
  const all = await streamed({});
  const life = ['pending listing', 'pending trigger-gone', 'deleted trigger-gone'];
  // That one shows only where the watch is quicker than the reply.
  const certain = all.filter(({ reason }) => reason !== 'awaiting-outcome');
  expect(certain.map(({ state, reason }) => `${state} ${reason}`)).toEqual([...life, ...life]);
  for (const [index, { id }] of all.entries())
    expect(await streamed({ 'Last-Event-ID': id })).toEqual(all.slice(index + 1));
  expect(await streamed({ 'Last-Event-ID': 999_999 })).toMatchObject([
    { event: 'gap', message: expect.stringContaining('gone back in time') },
  ]);
});

test('with only=head the stream tells of each growth of the log, and of no deletion', async () => {
  const { text } = await openEvents(`${api.url}/api/v1/events?only=head&after=0`);
  const head = async () => `id: ${(await store.head()).position}\n`;
  await expect.poll(text).toContain(await head());
  world.server.create('ConfigMap', { namespace: 'apps', name: 'news' });
  await world.timeline.advance(2000);
  await expect.poll(text).toContain(await head());
  expect(new Set(text().match(/^event: .*/gm))).toEqual(new Set(['event: head']));
});

test('the event stream resumes from the last id, goes on with what happens next, and has a limit', async () => {
  const [latest, earlier] = (await ask('deletions?kind=serviceaccounts')).items;
  const open = (headers?) => openEvents(`${api.url}/api/v1/events?kind=serviceaccounts`, headers);
  const { text } = await open({ 'Last-Event-ID': earlier.position });
  const seen = () =>
    [...text().matchAll(/^event: deletion\nid: \d+\ndata: (.*)\n\n/gm)].map(([, data]) => JSON.parse(data));
  await expect.poll(seen).toEqual([latest]);
  const remove = family(world, 'b', 1);
  await world.timeline.advance(2000);
  remove();
  await world.timeline.advance(2000);
  await expect.poll(seen).toMatchObject([latest, { name: 'b' }]);

  const others = await Promise.all(Array.from({ length: 100 }, () => open()));
  expect(others.filter(({ status }) => status === 429)).toHaveLength(1);
});
