import { describe, expect, onTestFinished, test } from 'vitest';
import { parseAllDocuments } from 'yaml';
import { inParallel } from '../support/kube.ts';
import { ALIVE, DELETED, newScene, rolesIn, useServers } from '../support/scene.ts';
import { runSexton } from '../support/sexton.ts';
import { IS_FULL } from '../support/size.ts';

const servers = useServers();

describe.each(['production', 'embedded'])('on the %s set-up', (setUp) => {
  test('an orphan is cleaned up, explained, rebuilt and replayed', async () => {
    const scene = await newScene(servers, setUp);
    const { kube, namespace, owners, cli } = scene;
    const sexton = await scene.start({ rules: [scene.rule({ grace: '1s' })] });
    const trigger = await scene.trigger();
    const downstream = await scene.downstream('routes', trigger);
    await scene.until(downstream, ALIVE);

    await kube.remove(trigger);
    await expect
      .poll(async () =>
        rolesIn(await scene.why(downstream))
          .slice(-2)
          .sort(),
      )
      .toEqual(['object', 'outcome']);

    expect(await kube.exists(downstream)).toBe(false);
    const { uid, resourceVersion } = downstream.metadata;
    expect(scene.proxy.seen(/^(?!GET)/).map(({ line, body }) => [line, JSON.parse(body)])).toEqual([
      [
        `DELETE /api/v1/namespaces/${namespace}/configmaps/routes`,
        {
          apiVersion: 'v1',
          kind: 'DeleteOptions',
          preconditions: { uid, resourceVersion },
          propagationPolicy: 'Background',
        },
      ],
    ]);

    const { json: why } = await cli('why', 'cm/routes', '-n', namespace, '-o', 'json');
    expect(why).toMatchObject({
      uid,
      group: '',
      kind: 'ConfigMap',
      state: 'deleted',
      reason: 'trigger-gone',
      rule: 'orphans',
      actor: null,
    });
    expect(why.causes).toMatchObject([
      { uid: trigger.metadata.uid, kind: 'ServiceAccount', namespace: owners, name: 'owner' },
    ]);
    expect(rolesIn(why).join(' ')).toMatch(/^rule .*trigger decision .*read decision attempt/);
    expect((await runSexton(scene.home, ['why', uid, '--server', sexton.url, '-o', 'json'])).json).toEqual(
      why,
    );
    expect((await cli('why', uid)).stdout).toContain(
      `ConfigMap ${namespace}/routes was deleted by Sexton under the rule orphans.`,
    );
    expect((await cli('deletions', '-o', 'json')).json).toMatchObject({
      items: [
        { name: 'routes', state: 'deleted' },
        { name: 'owner', state: 'observed', rule: null },
      ],
      next: null,
    });
    expect(await cli('status')).toMatchObject({ code: 0, stdout: expect.stringMatching(/^Healthy/) });
    expect((await cli('rebuild', '-o', 'json')).json).toMatchObject({ identical: true });

    expect((await sexton.stop('SIGTERM')).code).toBe(0);
    expect(await cli('status', '-o', 'json')).toMatchObject({ code: 1, json: { healthy: false } });
    expect(await cli('replay', '-o', 'json')).toMatchObject({
      code: 0,
      json: { attempts: 1, mismatches: [] },
    });
  });
});

test('of 50 triggers one is deleted, and only its downstreams go, after one read', async () => {
  const scene = await newScene(servers);
  await scene.start();
  const triggers = await inParallel(50, (index) => scene.trigger(`t${index}`));
  const downstreams = await inParallel(100, (index) => scene.downstream(`d${index}`, triggers[index % 50]));
  const emptyUid = await scene.downstream('empty-uid', triggers[7], {
    annotations: { 'sexton.dev/trigger-uid': '' },
  });
  for (const downstream of downstreams) await scene.until(downstream, ALIVE);
  const readsBefore = scene.proxy.seen(/serviceaccounts\/t7$/).length;

  await scene.kube.remove(triggers[7]);
  for (const index of [7, 57]) await scene.until(downstreams[index], DELETED);

  await scene.until(emptyUid, { state: 'held', reason: 'link-invalid' });
  expect(scene.deletes().sort()).toEqual(['d57', 'd7']);
  expect(scene.proxy.seen(/serviceaccounts\/t7$/)).toHaveLength(readsBefore + 1);
  expect(await scene.sql('select closed_as, count(*)::int from downstreams group by 1 order by 1')).toEqual([
    { closed_as: 'deleted', count: 2 },
    { closed_as: null, count: 98 },
  ]);
});

test.runIf(IS_FULL)('the roles work from separate processes', async () => {
  const scene = await newScene(servers);
  const names = {};
  for (const role of ['api', 'watcher', 'planner', 'worker'])
    names[role] = (await scene.launch({ roles: role })).name;
  await scene.untilHealthy();
  const trigger = await scene.trigger();
  const downstream = await scene.downstream('routes', trigger);
  await scene.kube.remove(trigger);

  const { evidence } = await scene.until(downstream, DELETED);
  const writerOf = (type) => evidence.find((item) => item.type === type).process;
  expect(['observed', 'decision', 'attempt'].map(writerOf)).toEqual([
    names.watcher,
    names.planner,
    names.worker,
  ]);
});

test.runIf(IS_FULL)(
  'a rule in the cluster does a dry run, enforces once edited, and stops once deleted',
  async () => {
    const scene = await newScene(servers);
    const { kube } = scene;
    await scene.start({ rules: [] });
    const crd = await kube.apply(parseAllDocuments((await scene.cli('crds')).stdout)[0].toJS());
    onTestFinished(() => kube.remove(crd));
    await scene.untilKind('CleanupRule', { state: 'live' });
    // Older servers do not run a CRD's validation rules.
    if (servers.plane.minorVersion >= 25)
      await expect(kube.apply(scene.rule({ when: {} }))).rejects.toThrow('exactly one of');

    // Left to itself, the API server would drop each of these, and the rule would match everything.
    for (const slip of [
      { namespace: ['a'] },
      { namespaces: null },
      { selector: { matchLabels: { a: null } } },
    ]) {
      const widened = await kube.apply(scene.rule({ match: { kinds: ['cm'], ...slip } }));
      await expect.poll(scene.problems).toEqual(['rule-invalid']);
      await kube.remove(widened);
      await scene.untilHealthy();
    }

    const trigger = await scene.trigger();
    const downstream = await scene.downstream('routes', trigger);
    const kept = await scene.downstream('kept', trigger, { annotations: { 'sexton.dev/keep': 'true' } });
    await kube.remove(trigger);
    const rule = await kube.apply(scene.rule({ mode: undefined }));
    await scene.until(downstream, { state: 'dry-run', reason: 'trigger-gone' });
    expect(scene.proxy.seen(/^(?!GET|PATCH .*cleanuprules\/orphans\/status$)/)).toEqual([]);

    await kube.patch(rule, { spec: { match: { kinds: ['ConfigMapp'] } } });
    await scene.until(downstream, { state: 'withdrawn' });
    expect((await scene.ask('status')).problems).toMatchObject([
      { code: 'rule-invalid', message: expect.stringContaining('Did you mean "ConfigMap"') },
    ]);

    await kube.patch(rule, { spec: { mode: 'Enforce', match: { kinds: ['ConfigMap'] } } });
    await scene.until(downstream, DELETED);
    await scene.until(kept, { state: 'held', reason: 'keep' });
    await kube.remove(rule);
    await scene.until(kept, { state: 'withdrawn', reason: 'rule-removed' });
    expect(scene.deletes()).toEqual(['routes']);
  },
);

test.runIf(IS_FULL)(
  'expired objects that match the selector and the condition go, with the propagation asked for',
  async () => {
    const scene = await newScene(servers);
    const { kube, namespace } = scene;
    const match = {
      kinds: ['cm'],
      namespaces: [`${namespace.slice(0, 7)}*`],
      selector: { matchLabels: { scratch: 'yes' } },
      condition: "object.data.done == 'true'",
    };
    await scene.start({
      rules: [scene.rule({ match, when: { expired: { after: '2s' } }, propagation: 'Foreground' })],
    });
    const create = (name, labels, data) => kube.create('ConfigMap', { namespace, name, labels }, { data });
    const unlabelled = await create('unlabelled', {}, { done: 'true' });
    const running = await create('running', { scratch: 'yes' }, { done: 'false' });
    const unreadable = await create('unreadable', { scratch: 'yes' }, { other: 'x' });
    const done = await create('done', { scratch: 'yes' }, { done: 'true' });

    // No garbage collector runs here, so the finalizer of a foreground deletion stays until it is removed.
    await scene.until(done, { state: 'terminating', detail: expect.stringContaining('foregroundDeletion') });
    await kube.patch(done, { metadata: { finalizers: null } });
    await scene.until(done, { state: 'deleted', reason: 'expired' });
    await scene.until(unreadable, { state: 'held', reason: 'condition-error' });
    for (const object of [unlabelled, running])
      await scene.until(object, { state: 'alive', reason: 'no-rule' });
    expect(scene.deletes()).toEqual(['done']);
  },
);

test.runIf(IS_FULL)(
  'a downstream of a kind that is not watched is held until the kind is added',
  async () => {
    const scene = await newScene(servers);
    const first = await scene.start({ watch: 'cm' });
    const trigger = await scene.trigger();
    const downstream = await scene.downstream('routes', trigger);
    await scene.kube.remove(trigger);
    await scene.until(downstream, {
      state: 'held',
      detail: expect.stringContaining('Add ServiceAccount to --watch'),
    });

    await first.stop();
    await scene.start({ watch: 'serviceaccounts' });
    await scene.until(downstream, DELETED);
  },
);

test('a deletion that makes an orphan of another is followed, and why names the whole chain', async () => {
  const scene = await newScene(servers);
  const name = 'odd: name?#é';
  await scene.start({
    rules: [scene.rule({ match: { kinds: ['cm', 'role'], namespaces: [scene.namespace] } })],
  });
  const root = await scene.trigger();
  const annotations = (await scene.downstream('model', root)).metadata.annotations;
  const middle = await scene.kube.create('Role', { namespace: scene.namespace, name, annotations });
  const leaf = await scene.downstream('leaf', middle);
  await scene.until(leaf, ALIVE);

  await scene.kube.remove(root);
  await scene.until(leaf, {
    ...DELETED,
    causes: [
      { kind: 'Role', name },
      { kind: 'ServiceAccount', name: 'owner' },
    ],
  });
  expect((await scene.cli('why', `role/${name}`, '-o', 'json')).json).toMatchObject({
    uid: middle.metadata.uid,
    ...DELETED,
  });
});
