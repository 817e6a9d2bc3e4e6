import { plus } from '@sexton/model';
import { queriesOn } from '@sexton/protocol';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { renderHistory, renderTree } from '../../services/cli/src/text/render-history.ts';
import { linkTo } from './cleanup/workload.ts';
import { storeOn } from './forgery.ts';
import { recorded } from './recorded.ts';

test("a leaf's causes lead through its owners and a rule to the trigger, whichever watch was quicker", async () => {
  const { answers, settle, create, remove, causesOf } = await recorded();
  const trigger = create('ServiceAccount', 'trigger');
  const top = create('ConfigMap', 'top', [], { annotations: linkTo(trigger) });
  const middle = create('ServiceAccount', 'middle', [top]);
  const leaf = create('ConfigMap', 'leaf', [middle]);
  await settle();
  remove(trigger);
  await settle();
  remove(middle, leaf);
  expect(await causesOf(leaf)).toEqual([
    'middle owner inferred',
    'top owner inferred',
    'trigger trigger recorded',
  ]);
  expect((await answers.why({ object: 'configmap/leaf' })).summary).toBe(
    'ConfigMap apps/leaf was deleted because Sexton deleted ConfigMap apps/top under the rule orphans. ' +
      'By the order of events, its owner took it: ServiceAccount apps/middle. It all began with ServiceAccount apps/trigger.',
  );
});

test('why does not clear Sexton of a deletion whose owner it deleted, though the order is unknown', async () => {
  const { world, server, sexton, answers, settle, create, remove } = await recorded();
  const trigger = create('ServiceAccount', 'trigger');
  const top = create('ConfigMap', 'top', [], { annotations: linkTo(trigger), finalizers: ['a/b'] });
  const [early, late] = [create('ConfigMap', 'early', [top]), create('ConfigMap', 'late', [top])];
  await settle().then(() => remove(early));
  await settle().then(() => remove(trigger));
  await settle();
  world.replace(sexton, (process) => process.kill());
  server.update(top, { finalizers: [] });
  remove(late);
  server.restart();
  await world.timeline.advance(20_000);
  expect((await answers.why({ object: 'configmap/early' })).summary).toContain(
    'was deleted, and not by Sexton.',
  );
  expect((await answers.why({ object: 'configmap/late' })).summary).toMatch(
    /^ConfigMap apps\/late was deleted\. .*Sexton had deleted its owner ConfigMap apps\/top, which may have taken it\.$/,
  );
});

test('a long chain leads to its true root, and one past the limit names none', async () => {
  const { answers, settle, create, remove } = await recorded({ rules: 0 });
  const chain = [];
  while (chain.length < 1002) chain.push(create('ConfigMap', `link-${chain.length}`, chain.slice(-1)));
  await settle().then(() => remove(...chain));
  await settle();
  expect(await answers.why({ object: 'configmap/link-60' })).toMatchObject({
    summary: expect.stringContaining('It all began with ConfigMap apps/link-0.'),
    causes: { length: 60 },
    causesTruncated: false,
  });
  const { items } = await answers.deletions({ name: 'link-99', causes: true, limit: 1 });
  expect([items[0].causes.length, items[0].causes.at(-1).name]).toEqual([50, 'link-0']);
  const { summary, causesTruncated } = await answers.why({ object: 'configmap/link-1001' });
  expect([causesTruncated, summary]).toEqual([true, expect.not.stringMatching(/began|not by Sexton/)]);
});

test.each([
  ['it went before its owner', [], ({ remove }, owner, leaf) => remove(leaf, owner), []],
  [
    'its owner only waited for a finalizer',
    ['example.com/slow'],
    ({ remove }, owner, leaf) => remove(owner, leaf),
    [],
  ],
  [
    'its owner waited for it',
    ['foregroundDeletion'],
    ({ remove }, owner, leaf) => remove(owner, leaf),
    ['owner foreground-owner inferred'],
  ],
  [
    'it had been cut loose',
    [],
    ({ remove, server }, owner, leaf) => remove(server.update(leaf, { ownerReferences: [] }) && owner, leaf),
    [],
  ],
  [
    'it had a second owner, who lives',
    [],
    ({ remove, server, create }, owner, leaf) => {
      const { metadata } = create('ServiceAccount', 'second');
      server.update(leaf, {
        ownerReferences: [
          ...leaf.metadata.ownerReferences,
          { apiVersion: 'v1', kind: 'ServiceAccount', ...metadata },
        ],
      });
      remove(owner, leaf);
    },
    [],
  ],
  [
    'both went in one gap, in an order that nobody saw',
    [],
    ({ remove, server, world, sexton }, owner, leaf) => {
      world.replace(sexton, (process) => process.kill());
      remove(leaf, owner);
      server.restart();
      return world.timeline.advance(20_000);
    },
    [],
  ],
])('a cascade is named only if it is known: %s', async (_name, finalizers, happen, expected) => {
  const scene = await recorded();
  const owner = scene.create('ServiceAccount', 'owner', [], { finalizers });
  const leaf = scene.create('ConfigMap', 'leaf', [owner]);
  await scene.settle();
  await happen(scene, owner, leaf);
  expect(await scene.causesOf(leaf)).toEqual(expected);
  expect((await scene.answers.why({ object: 'configmap/leaf' })).state).toBe('observed');
});

test('a Namespace is the cause of what went after its deletion began, and of nothing before', async () => {
  const { settle, create, remove, causesOf } = await recorded();
  const namespace = create('Namespace', 'apps', [], { finalizers: ['kubernetes'] });
  const [early, owner] = [create('ConfigMap', 'early'), create('ServiceAccount', 'owner')];
  const late = create('ConfigMap', 'late', [owner]);
  await settle();
  remove(early, namespace, owner, late);
  expect([await causesOf(early), await causesOf(late)]).toEqual([[], ['apps namespace inferred']]);
});

test('history gives each version as a diff, a page at a time', async () => {
  const { server, answers, settle, create, remove } = await recorded();
  const object = create('ConfigMap', 'settings');
  for (const colour of ['red', 'blue'])
    server.update(object, { managedFields: [{ manager: `${colour}-painter` }] }, { data: { colour } });
  remove(object);
  await settle();

  const latest = await answers.history({ object: 'configmap/settings', limit: 2 });
  const earliest = await answers.history({ object: 'configmap/settings', cursor: latest.next });
  expect([...latest.items, ...earliest.items].map(({ event }) => event)).toEqual([
    'deleted',
    'changed',
    'changed',
    'first-seen',
  ]);
  expect(earliest.next).toBe(null);
  expect(renderHistory(latest).join('\n')).toMatch(
    /changed {2}version \d+ {2}by blue-painter\n.*\n.*\n.*\n {2}- {2}colour: red\n {2}\+ {2}colour: blue\n/,
  );
});

test('a page of history that is taking long ends early, and the pages still add up to the whole', async () => {
  const { world, server, answers, settle, create } = await recorded({ rules: 0 });
  const object = create('ConfigMap', 'settings');
  for (const colour of ['red', 'green', 'blue']) server.update(object, {}, { data: { colour } });
  await settle();
  let readings = 0;
  const slow = queriesOn(storeOn(world.database), {
    now: () => plus(world.timeline.now(), 15_000 * readings++),
  });
  const first = await slow.history({ object: 'configmap/settings' });
  const second = await slow.history({ object: 'configmap/settings', cursor: first.next });
  expect([first.items.length, second.next]).toEqual([2, null]);
  expect([...first.items, ...second.items]).toEqual(
    (await answers.history({ object: 'configmap/settings' })).items,
  );
});

const nested = (depth, leaf) => (depth === 0 ? leaf : { deeper: nested(depth - 1, leaf) });
const keys = (count, value) =>
  Object.fromEntries(Array.from({ length: count }, (_, index) => [`key-${index}`, value]));

test.each([
  ['many lines', (value) => keys(3000, value)],
  ['one long line', (value) => ({ text: value.repeat(20_000) })],
  ['deep nesting', (value) => nested(400, keys(3000, value))],
])('a large diff is cut, and says so, and a small one beside it is whole: %s', async (_name, dataOf) => {
  const { server, answers, settle, create } = await recorded({ rules: 0 });
  const object = create('ConfigMap', 'large');
  for (const value of ['old', 'new']) server.update(object, {}, { data: dataOf(value) });
  server.update(object, { labels: { small: 'change' } });
  await settle();

  const history = await answers.history({ object: 'configmap/large' });
  const [small, large] = history.items;
  expect(history.items.map(({ diffTruncated }) => diffTruncated)).toEqual([false, true, true, false]);
  expect([small.diff.includes('+    small: change'), large.diff[0]]).toEqual([
    true,
    expect.stringMatching(/^@@ -\d/),
  ]);
  expect(large.diff.join('').length).toBeLessThan(50_000);
  expect(renderHistory(history).join('\n')).toContain(
    `is cut. For the whole version, add --cursor ${large.position + 1}`,
  );
  const { yaml } = await answers.history({
    object: 'configmap/large',
    cursor: String(large.position + 1),
    limit: 1,
  });
  expect([parse(yaml).data, yaml.length < 100_000]).toEqual([dataOf('new'), true]);
});

test('a tree is as it stood at any position or time', async () => {
  const { world, server, answers, settle, create, remove } = await recorded();
  const trigger = create('ServiceAccount', 'trigger');
  const top = create('ConfigMap', 'top', [], { annotations: linkTo(trigger) });
  const [loose] = [
    create('ConfigMap', 'loose', [top]),
    create('ConfigMap', 'slow', [top], { finalizers: ['a/b'] }),
  ];
  await settle();
  const [position, time] = [String(world.database.head.position), world.timeline.now()];
  await settle();
  server.update(loose, { ownerReferences: [] });
  create('ConfigMap', 'newer', [top]);
  remove(server.get('ConfigMap', 'apps', 'slow'));
  await settle();
  const drawn = async (at?) =>
    renderTree(await answers.tree({ object: 'configmap/top', at }))
      .slice(2, 6)
      .map((line) => line.replace(/ +/g, ' '));

  const above = [
    ' ServiceAccount apps/trigger alive',
    '* └─ ConfigMap apps/top alive linked by the rule orphans',
  ];
  expect(await drawn(position)).toEqual([
    ...above,
    ' ├─ ConfigMap apps/loose alive',
    ' └─ ConfigMap apps/slow alive',
  ]);
  expect(await drawn(time)).toEqual(await drawn(position));
  expect(await drawn()).toEqual([
    ...above,
    ' ├─ ConfigMap apps/newer alive',
    ' └─ ConfigMap apps/slow terminating waits for a/b',
  ]);
  await expect(answers.tree({ object: 'configmap/newer', at: position })).rejects.toThrow('had not seen');
});

const LEAF = { name: 'leaf' };
const collection = (query) => ({ verb: 'deletecollection', requestURI: `/x?${query}` });

test.each([
  [
    'a dry run that the level hides came first',
    async ({ audit, settle }) =>
      audit('rehearser', LEAF)
        .then(settle)
        .then(() => audit('alice', LEAF)),
    'alice',
  ],
  [
    'only such a dry run is on record, from long before',
    async ({ audit, world }) => audit('rehearser', LEAF).then(() => world.timeline.advance(90_000)),
    undefined,
  ],
  [
    'the request names another uid',
    ({ audit }) => audit('bob', LEAF, { responseStatus: { code: 200, details: { uid: 'other' } } }),
    undefined,
  ],
  [
    'a collection had it',
    ({ audit }) =>
      audit(
        'alice',
        {},
        collection('labelSelector=tier+in+(web,db),!keep&fieldSelector=metadata.name%3Dleaf'),
      ),
    'alice',
  ],
  [
    'a collection did not',
    ({ audit }) => audit('bob', {}, collection('labelSelector=tier!%3Dweb')),
    undefined,
  ],
])('the actor, when %s', async (_name, before, expected) => {
  const scene = await recorded();
  const leaf = scene.create('ConfigMap', 'leaf', [], { labels: { tier: 'web' } });
  await scene.settle();
  await before(scene);
  scene.remove(leaf);
  expect(await scene.actorOf(leaf)).toBe(expected);
});

test('each life of a name has its own actor, which for one that lingered is the first to ask', async () => {
  const { audit, actorOf, answers, server, settle, create, remove } = await recorded();
  const first = create('ConfigMap', 'leaf', [], { finalizers: ['a/b'] });
  await settle();
  await audit('alice', LEAF)
    .then(() => remove(first))
    .then(settle);
  await audit('impatient', LEAF).then(() => server.update(first, { finalizers: [] }));
  const second = await settle().then(() => create('ConfigMap', 'leaf'));
  await settle().then(() => remove(second));
  await audit('bob', LEAF);
  expect([await actorOf(first), await actorOf(second)]).toEqual(['alice', 'bob']);
  expect((await answers.deletions({ actor: 'ali' })).items).toMatchObject([{ uid: first.metadata.uid }]);
});

test('someone who asked for the dependent itself is its cause, though its owner went first', async () => {
  const { audit, actorOf, causesOf, settle, create, remove } = await recorded();
  const owner = create('ServiceAccount', 'owner');
  const leaf = create('ConfigMap', 'leaf', [owner]);
  await settle().then(() => remove(owner, leaf));
  await audit('alice', LEAF);
  expect([await causesOf(leaf), await actorOf(leaf)]).toEqual([[], 'alice']);
});

test('a collection is blamed on who came before the watch showed it, and that outlives a pruning while the object lingers', async () => {
  const { world, audit, actorOf, settle, create, remove } = await recorded();
  const [swept, stuck] = [
    create('ConfigMap', 'swept'),
    create('ServiceAccount', 'stuck', [], { finalizers: ['example.com/hold'] }),
  ];
  await settle();
  const sweep = (user) =>
    Promise.all(
      ['configmaps', 'serviceaccounts'].map((resource) =>
        audit(user, { resource, namespace: 'apps' }, { verb: 'deletecollection' }),
      ),
    );
  await sweep('first');
  remove(swept, stuck);
  await world.timeline.advance(1500);
  await sweep('second');
  expect([await actorOf(swept), await actorOf(stuck)]).toEqual(['first', 'first']);
  await world.timeline.advance(40_000);
  await world.operator.prune(0, 2 * 86_400_000);
  expect(await actorOf(stuck)).toBe('first');
});
