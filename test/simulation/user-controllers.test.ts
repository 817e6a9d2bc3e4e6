import assert from 'node:assert';
import { defineResource } from '@sexton/loader';
import { describe, expect, test } from 'vitest';
import { given } from '../../services/cli/src/library/testing.ts';
import { IS_FULL } from '../support/size.ts';

const never = () => Promise.reject(new Error('The test kit calls no resource.'));
const bucket = defineResource({ name: 'bucket', create: never, remove: never });
const record = defineResource({ name: 'record', create: never, update: never, remove: never });

const app = (spec = {}, name = 'web') => ({
  apiVersion: 'example.com/v1',
  kind: 'App',
  metadata: { namespace: 'shop', name },
  spec,
});
const configMap = (name, data = {}, labels = {}) => ({
  apiVersion: 'v1',
  kind: 'ConfigMap',
  metadata: { namespace: 'shop', name, labels },
  data,
});
const SHOP = { namespace: 'shop' };

const controller = (reconcile, more = {}) => ({
  name: 'apps',
  for: { kinds: ['App.example.com'] },
  makes: ['ConfigMap'],
  reads: [],
  resources: [bucket, record],
  reconcile,
  ...more,
});
const namesIn = (cluster) =>
  cluster
    .list('ConfigMap')
    .map(({ metadata }) => metadata.name)
    .sort();
const statusIn = (cluster) => cluster.get('App.example.com', 'web', SHOP).status;

describe('objects', () => {
  test('are made, corrected and deleted as reconcile says, and text stays text', async () => {
    const script = ['echo $', '{HOME}'].join('');
    const cluster = await given(
      controller(({ spec }) => ({ objects: spec.names.map((name) => configMap(name, { script })) })),
      [app({ names: ['a', 'b'] })],
    );
    await cluster.apply({
      ...cluster.get('ConfigMap', 'a', SHOP),
      data: { script: 'edited', theirs: 'yes' },
    });
    expect(cluster.get('ConfigMap', 'a', SHOP).data).toEqual({ script, theirs: 'yes' });
    await cluster.apply(app({ names: ['b', 'c'] }));
    expect(namesIn(cluster)).toEqual(['b', 'c']);
    await cluster.delete('App.example.com', 'web', SHOP);
    expect([namesIn(cluster), cluster.list('App.example.com')]).toEqual([[], []]);
  });

  test('that go all at once are held by the budget', async () => {
    const objects = ({ spec }) => ({ objects: spec.names.map((name) => configMap(name)) });
    const cluster = await given(controller(objects, { budget: { max: 2 } }), [
      app({ names: ['a', 'b', 'c'] }),
    ]);
    await cluster.apply(app({ names: [] }));
    expect([namesIn(cluster), cluster.problems.length]).toEqual([['a', 'b', 'c'], 3]);
  });
});

test.runIf(IS_FULL)('the test kit names an object that is written without end', async () => {
  const counting = (_app, { get }) => ({
    objects: [configMap('a', { count: String(Number(get('cm', 'a')?.data.count ?? 0) + 1) })],
  });
  await expect(given(controller(counting), [app()])).rejects.toThrow(
    'ConfigMap shop/a is written without end',
  );
});

describe('reads', () => {
  test('run it again when their answer changes, from nothing to something too', async () => {
    const cluster = await given(
      controller((_app, { get, list }) => ({
        status: {
          colour: get('cm', 'settings')?.data.colour,
          parts: list('ConfigMap', { selector: { matchLabels: { part: 'yes' } } }).map(
            ({ metadata }) => metadata.name,
          ),
        },
      })),
      [app()],
    );
    expect(statusIn(cluster)).toEqual({ parts: [] });
    await cluster.apply(
      configMap('settings', { colour: 'red' }),
      configMap('b', {}, { part: 'yes' }),
      configMap('a', {}, { part: 'yes' }),
    );
    expect(statusIn(cluster)).toEqual({ colour: 'red', parts: ['a', 'b'] });
    await cluster.apply(configMap('a'));
    await cluster.delete('ConfigMap', 'settings', SHOP);
    expect(statusIn(cluster)).toEqual({ parts: ['b'] });
  });

  test('never give a secret value', async () => {
    const secret = { ...configMap('login', { password: 'Y2FuYXJ5' }), kind: 'Secret' };
    const length = (_app, { get }) => ({
      status: { seen: [...(get('Secret', 'login')?.data.password ?? '')].join(' ') },
    });
    const cluster = await given(controller(length, { reads: ['Secret'] }), [secret, app()]);
    expect(statusIn(cluster).seen).toBe([...'[redacted]'].join(' '));
  });
});

test("a status with the time in it settles, is renewed by requeueAfter, and leaves others' conditions alone", async () => {
  const theirs = { type: 'Billed', status: 'True' };
  const cluster = await given(
    controller((_app, { now }) => ({
      status: { conditions: [{ type: 'Ready', status: 'True', at: now }] },
      requeueAfter: '1m',
    })),
    [{ ...app(), status: { conditions: [theirs], owner: 'them' } }],
  );
  const before = statusIn(cluster);
  expect(before).toEqual({ owner: 'them', conditions: [expect.objectContaining({ type: 'Ready' }), theirs] });
  await cluster.wait('1m');
  expect(
    Date.parse(statusIn(cluster).conditions[0].at) - Date.parse(before.conditions[0].at),
  ).toBeGreaterThanOrEqual(60_000);
});

test.each([
  [/reconcile threw: No luck/, () => assert.fail(new Error('No luck.'))],
  [/object: Unknown field.*"objects"/, () => ({ object: [] })],
  [/objects\[0\]: This field is empty/, () => ({ objects: [undefined] })],
  [/objects\[0\]\.metadata\.name: /, () => ({ objects: [configMap(undefined)] })],
  [/cannot be an object's name/, () => ({ objects: [configMap('a/b')] })],
  [/Two of its objects are ConfigMap shop\/a/, () => ({ objects: [configMap('a'), configMap('a')] })],
  [/is a Service, which is not in "makes"/, () => ({ objects: [{ ...configMap('a'), kind: 'Service' }] })],
  [/secret value at \/data\/password/, () => ({ objects: [configMap('a', { password: 'hunter2-canary' })] })],
  [
    /resources\.a would hold a secret value/,
    () => ({ resources: { a: bucket({ password: 'hunter2-canary' }) } }),
  ],
  [
    /resources\.a and resources\.b have the same input/,
    () => ({ resources: { a: bucket(1), b: bucket(1) } }),
  ],
  [/"main" is of the type Function\. Call it/, () => ({ resources: { main: bucket } })],
  [/copy of a value that Sexton redacted/, () => ({ objects: [configMap('a', { copy: '[redacted]' })] })],
  [/requeueAfter: Expected a duration of a second or more/, () => ({ requeueAfter: '0s' })],
  [
    /does not watch Pod/,
    (context) => [() => context.list('Pod')].map((read) => expect(read).toThrow()) && {},
  ],
])('a run that fails with %s changes nothing, and disturbs no other', async (problem, fail) => {
  const reconcile = ({ metadata: { name }, spec }, context) => {
    return spec.isBroken
      ? fail(context)
      : { objects: [configMap(name)], resources: { main: bucket({ name }) } };
  };
  const cluster = await given(controller(reconcile), [app()]);
  await cluster.apply(app({ isBroken: true }), app({}, 'other'));
  expect(cluster.problems).toEqual([expect.stringMatching(problem)]);
  expect(cluster.problems[0]).not.toContain('canary');
  expect([namesIn(cluster), cluster.resources.length]).toEqual([['other', 'web'], 2]);

  // Cleanup goes by the inventory, and needs no run.
  await cluster.delete('App.example.com', 'web', SHOP);
  expect([namesIn(cluster), cluster.resources.length]).toEqual([['other'], 1]);
});

describe('resources', () => {
  const wanting = (resource) =>
    controller(({ spec }, { result }) => ({
      resources: Object.fromEntries(Object.entries(spec).map(([name, input]) => [name, resource(input)])),
      status: { url: result(resource, 'main') },
    }));
  const results = {
    record: (host) => `http://${host}`,
    bucket(name) {
      if (name === 'Bad') throw new Error('No capitals.');
    },
  };

  test('are updated under their key, and have another when they are wanted a second time', async () => {
    const cluster = await given(wanting(record), [app({ main: 'a' })], { results });
    const [{ key }] = cluster.resources;
    await cluster.apply(app({ main: 'b' }));
    expect([cluster.resources, statusIn(cluster)]).toEqual([
      [{ resource: 'record', key, input: 'b' }],
      { url: 'http://b' },
    ]);
    await cluster.apply(app());
    expect([cluster.resources, statusIn(cluster)]).toEqual([[], {}]);
    await cluster.apply(app({ main: 'b' }));
    expect(cluster.resources.map((each) => each.key === key)).toEqual([false]);
  });

  test('with no update are never replaced by themselves', async () => {
    const cluster = await given(wanting(bucket), [app({ main: 'a' })], { results });
    await cluster.apply(app({ main: 'b' }));
    expect([cluster.resources.map(({ input }) => input), cluster.problems]).toEqual([
      ['a'],
      [expect.stringContaining('bucket has no update')],
    ]);
  });

  test('that are only renamed are not removed', async () => {
    const cluster = await given(wanting(bucket), [app({ main: 'a' })], { results });
    const [first] = cluster.resources;
    await cluster.apply(app({ primary: 'a' }));
    expect(cluster.resources).toContainEqual(first);
  });

  test('whose create keeps failing are made once their input is corrected', async () => {
    const cluster = await given(wanting(bucket), [app({ main: 'Bad' })], { results });
    expect(cluster.problems).toEqual([expect.stringContaining('bucket.create failed: No capitals.')]);
    await cluster.apply(app({ main: 'good' }));
    expect([cluster.resources.map(({ input }) => input), cluster.problems]).toEqual([['good'], []]);
  });
});
