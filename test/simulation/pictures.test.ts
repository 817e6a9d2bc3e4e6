import { expect, test } from 'vitest';
import { linkTo } from './cleanup/workload.ts';
import { recorded } from './recorded.ts';

function told({ nodes, edges, frames }) {
  const name = (uid) => nodes.find((node) => node.uid === uid).name;
  return {
    edges: edges
      .map(({ from, to, link, until }) => `${name(from)} ${link} ${name(to)}${until ? ' undone' : ''}`)
      .sort(),
    states: frames.flatMap(({ uid, state }) => (state ? `${name(uid)} ${state}` : [])),
  };
}

test('a family is the same from any member, and has each change of state and no other version', async () => {
  const { server, answers, settle, create, remove } = await recorded();
  const trigger = create('ServiceAccount', 'trigger');
  await settle();
  const top = create('ConfigMap', 'top', [], { annotations: linkTo(trigger) });
  const leaf = create('ConfigMap', 'leaf', [top], { finalizers: ['example.com/slow'] });
  const freed = create('ConfigMap', 'freed', [top]);
  create('ConfigMap', 'stranger');
  server.update(leaf, { labels: { changed: 'yes' } });
  server.update(freed, { ownerReferences: [] });
  await settle();
  remove(trigger);
  await settle();
  remove(leaf);
  await settle();

  const expected = {
    edges: ['top owner freed undone', 'top owner leaf', 'trigger trigger top'],
    states: [
      'trigger alive',
      'top alive',
      'leaf alive',
      'freed alive',
      'freed alive',
      'trigger gone',
      'top gone',
      'leaf terminating',
    ],
  };
  for (const { metadata } of [trigger, leaf])
    expect(told(await answers.family({ object: metadata.uid }))).toEqual(expected);
});

test('a Namespace that took an object joins its family, with what else it held', async () => {
  const { answers, settle, create, remove } = await recorded();
  const namespace = create('Namespace', 'apps', [], { finalizers: ['kubernetes'] });
  const owner = create('ServiceAccount', 'owner');
  const [leaf, other] = [create('ConfigMap', 'leaf', [owner]), create('ConfigMap', 'other')];
  await settle();
  const edges = async () => told(await answers.family({ object: other.metadata.uid })).edges;
  expect(await edges()).toEqual([]);
  remove(namespace, other, owner, leaf);
  await settle();
  expect(await edges()).toEqual(['apps namespace other', 'apps namespace owner', 'owner owner leaf']);
});

test('the timeline counts each deletion once, and shows when nothing was recording', async () => {
  const { world, sexton, answers, settle, create, remove } = await recorded();
  const [first, second] = [create('ConfigMap', 'first'), create('ConfigMap', 'second')];
  await settle();
  remove(first);
  await settle();
  expect((await answers.timeline({})).gaps).toEqual([]);

  const stoppedAt = world.timeline.now();
  sexton.kill();
  await world.timeline.advance(60_000);
  expect((await answers.timeline({})).gaps).toMatchObject([
    { code: 'not-recording', to: world.timeline.now() },
  ]);
  world.start(['watcher', 'planner', 'worker']);
  remove(second);
  await world.timeline.advance(60_000);

  const { slices, gaps } = await answers.timeline({});
  expect(slices.map(({ counts }) => counts)).toEqual([{ observed: 1 }, { observed: 1 }]);
  expect(gaps).toMatchObject([{ code: 'not-recording', kind: null }]);
  expect([gaps[0].from <= stoppedAt, gaps[0].to < world.timeline.now()]).toEqual([true, true]);
  expect(await answers.timeline({ since: '30s' })).toMatchObject({ slices: [], gaps: [] });
  expect((await answers.timeline({ name: 'sec' })).slices).toHaveLength(1);
});
