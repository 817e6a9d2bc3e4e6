import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { FINALIZER, ruleCrds } from '@sexton/model';
import { beforeAll, expect, test } from 'vitest';
import { parse } from 'yaml';
import { newGenerationScene, WRITE } from '../support/generation-scene.ts';
import { DELETED, useServers } from '../support/scene.ts';
import { startControllers } from '../support/servers.ts';
import { runSexton } from '../support/sexton.ts';
import { IS_FULL } from '../support/size.ts';

const servers = useServers();
beforeAll(async () => (await startControllers(servers.plane)).stop);

test("the example does a dry run, equips a team's Namespace, and lets it go with all that it holds", async () => {
  const { start, kube, proxy, ask, cli, until, untilGone, write, namespace } = await newGenerationScene(
    servers,
    'embedded',
  );
  const example = parse(readFileSync('examples/rules/team-defaults.yaml', 'utf8'));
  const team = await kube.create('Namespace', {
    name: `${namespace}-team`,
    labels: { tier: 'team', team: 'web' },
  });
  const states = async () =>
    (await ask('generated')).items.map(({ kind, state, reason }) => `${kind} ${state} ${reason}`).sort();
  await start({ rules: [example] });
  await expect
    .poll(states)
    .toEqual([
      'ConfigMap pending namespace-missing',
      'Namespace dry-run matched',
      'NetworkPolicy dry-run missing',
      'ResourceQuota dry-run missing',
      'RoleBinding dry-run missing',
    ]);
  expect(proxy.seen(WRITE)).toEqual([]);

  write('rules.json', { ...example, spec: { ...example.spec, mode: 'Enforce' } });
  await kube.create('Namespace', { name: 'platform' });
  await expect
    .poll(async () => (await states()).filter((state) => state.includes('in-place')))
    .toHaveLength(5);
  expect(proxy.seen(WRITE).map(({ line }) => line.split(' ')[0])).toEqual([
    'PATCH',
    'POST',
    'POST',
    'POST',
    'POST',
  ]);
  expect((await cli('why', `ns/${team.metadata.name}`)).stdout).toMatch(
    /in-place +ResourceQuota \S+\/team-quota +team-defaults/,
  );

  const entry = await kube.find('ConfigMap', 'platform', `team-${team.metadata.name}`);
  await kube.remove(team);
  await until(entry, { ...DELETED, reason: 'trigger-terminating', causes: [{ uid: team.metadata.uid }] });
  await untilGone(team);
});

test.runIf(IS_FULL)(
  'it owns only the fields that it sets, writes nothing to a settled cluster, and replaces nothing',
  async () => {
    const { start, rule, template, kube, proxy, ask, until, untilMade, write, current, namespace, ...scene } =
      await newGenerationScene(servers);
    const deployment = (selector, container) =>
      template(
        {},
        {
          apiVersion: 'apps/v1',
          kind: 'Deployment',
          data: undefined,
          spec: {
            paused: false,
            selector: { matchLabels: selector },
            template: {
              metadata: { labels: selector },
              spec: {
                containers: [
                  { name: 'app', image: 'app:1', resources: { limits: { cpu: 0.5 } }, ...container },
                ],
              },
            },
          },
        },
      );
    const rules = (...args) => [rule({ generate: [template(), deployment(...args)] })];
    const trigger = await scene.trigger();
    const first = await start({ rules: rules({ app: 'a' }, { livenessProbe: { tcpSocket: { port: 80 } } }) });
    const made = await untilMade(trigger);
    const settle = () =>
      expect
        .poll(async () => (await ask('status')).generation.downstreams)
        .toMatchObject([{ state: 'in-place', count: 2 }]);
    await settle();
    const app = await kube.find('Deployment', namespace, 'owner');

    // Others' fields, a no-op update and a restart. A drift that is then mended shows that Sexton has seen them all.
    await kube.patch(app, { spec: { replicas: 5 } });
    await kube.annotate(trigger, { touched: 'yes' });
    await first.stop();
    await start({ rules: rules({ app: 'a' }, { livenessProbe: { tcpSocket: { port: 80 } } }) });
    await kube.patch(made, { data: { trigger: 'tampered', theirs: 'kept' } });
    await expect
      .poll(async () => (await current(made)).data)
      .toEqual({ trigger: trigger.metadata.uid, theirs: 'kept' });
    expect(
      proxy
        .seen(WRITE)
        .map(({ line }) => line.replace(/ .*namespaces\/[^/]+\/(\w+).*/, ' $1'))
        .sort(),
    ).toEqual(['PATCH configmaps', 'PATCH serviceaccounts', 'POST configmaps', 'POST deployments']);

    write('rules.json', rules({ app: 'a' }, { image: 'app:2' })[0]);
    await expect.poll(async () => (await current(app)).spec.template.spec.containers[0].image).toBe('app:2');
    expect((await current(app)).spec.replicas).toBe(5);
    expect((await current(app)).spec.template.spec.containers[0]).not.toHaveProperty('livenessProbe');

    write('rules.json', rules({ app: 'b' })[0]);
    await until(app, {
      writes: [{ state: 'failing', reason: 'invalid', detail: expect.stringContaining('immutable') }],
    });
    expect([await scene.problems(), await kube.exists(app)]).toEqual([['writes-failing'], true]);
    await kube.remove(app);
    await settle();
    expect((await current(app)).spec.selector.matchLabels).toEqual({ app: 'b' });
    expect(scene.deletes()).toEqual([]);
  },
);

test("a copy of a generated object is never Sexton's, and a name that is taken is a conflict in plain sight", async () => {
  const { start, kube, proxy, ask, cli, until, untilMade, untilGone, namespace, ...scene } =
    await newGenerationScene(servers);
  await start();
  const [trigger, usurped] = [await scene.trigger(), await scene.trigger('usurped')];
  const copy = (name, { metadata: { annotations }, data }) =>
    kube.create('ConfigMap', { namespace, name, annotations }, { data: { ...data, mine: 'yes' } });
  const [original, replaced] = [await untilMade(trigger), await untilMade(usurped)];
  const beside = await copy('beside', original);
  const release = proxy.holdWatches(/configmaps/);
  await kube.remove(replaced);
  const inItsPlace = await copy('usurped', replaced);
  release();

  await until(usurped, { writes: [{ subject: 'finalizer' }, { state: 'held', reason: 'name-taken' }] });
  expect((await ask('status')).notices).toMatchObject([{ code: 'name-taken' }]);
  expect((await cli('generated', '--state', 'held')).stdout).toContain('Sexton did not create the object');
  for (const each of [trigger, usurped]) await kube.remove(each);
  for (const each of [trigger, usurped, original]) await untilGone(each);
  for (const each of [beside, inItsPlace]) expect(await scene.current(each)).toEqual(each);
});

test.runIf(IS_FULL)(
  'a finalizer stays only for a cause that status names, and release-finalizers can do without a store',
  async () => {
    const { start, rule, template, kube, ask, cli, until, untilMade, untilGone, untilFinalizers, ...scene } =
      await newGenerationScene(servers);
    for (const crd of ruleCrds()) await kube.define(crd);
    const inCluster = await kube.apply(rule({ onRuleDelete: 'Delete' }));
    const canary = await kube.apply(
      rule(
        {
          generate: [template({}, { kind: 'Secret', data: undefined, stringData: { key: 'canary-value' } })],
        },
        'leaky',
      ),
    );
    const sexton = await scene.launch({ rules: [] });
    await expect
      .poll(async () => (await scene.current(canary)).status?.conditions[0])
      .toMatchObject({ reason: 'Invalid', message: expect.stringContaining('secret value') });
    expect(
      await scene.sql(
        "select position from records where (data::text || coalesce(body, '')) like '%canary-value%'",
      ),
    ).toEqual([]);
    await kube.remove(canary);

    const [paused, kept, staying] = [
      await scene.trigger('paused'),
      await scene.trigger('kept'),
      await scene.trigger('staying'),
    ];
    const made = [await untilMade(paused), await untilMade(kept), await untilMade(staying)];
    await expect
      .poll(async () => (await scene.current(inCluster)).status?.generated)
      .toMatchObject({ inPlace: 3 });
    const waiting = async () =>
      (await ask('status')).generation.waiting.map(({ name, reason }) => `${name} ${reason}`);
    await kube.patch(made[0], { metadata: { finalizers: ['example.com/slow'] } });
    await cli('pause');
    await kube.remove(paused);
    await expect.poll(waiting).toEqual(['paused paused']);
    await cli('resume');
    await expect.poll(waiting).toEqual(['paused finalizers']);
    expect((await cli('status')).stdout).toMatch(
      /ServiceAccount \S+\/paused still has .*example.com\/slow.*\[triggers-waiting\]/,
    );
    await kube.patch(made[0], { metadata: { finalizers: null } });
    await untilGone(paused);

    await kube.annotate(made[1], { 'sexton.dev/keep': 'true' });
    await kube.remove(kept);
    await untilGone(kept);
    await until(made[1], { state: 'alive', reason: 'orphaned' });

    await kube.patch(inCluster, { spec: { mode: 'DryRun' } });
    await untilFinalizers(staying, []);
    await kube.patch(inCluster, { spec: { mode: 'Enforce' } });
    await untilFinalizers(staying, [FINALIZER]);
    await kube.remove(inCluster);
    await until(made[2], { ...DELETED, reason: 'rule-deleted' });
    await untilFinalizers(staying, []);

    await sexton.stop();
    const flags = ['release-finalizers', '--kubeconfig', servers.plane.kubeconfig, '-o', 'json'];
    const stick = () => kube.patch(staying, { metadata: { finalizers: [FINALIZER, 'example.com/theirs'] } });
    await stick();
    expect(await cli(...flags)).toMatchObject({ code: 2, stderr: expect.stringContaining('--yes') });
    expect(await cli(...flags, '--yes', '--kinds', 'sa')).toMatchObject({
      code: 0,
      json: { recorded: true },
    });
    expect(
      await scene.sql(
        "select type from records where subject = $1 and (data->>'controller' = 'release' or data->>'slot' = '#release') order by position",
        [staying.metadata.uid],
      ),
    ).toEqual([{ type: 'decision' }, { type: 'attempt' }, { type: 'outcome' }]);
    await stick();
    for (const unusable of [
      ['--store', './no-such-folder'],
      ['--store', scene.store.replace('/test_', '/tset_')],
      ['--store', fileURLToPath(new URL('../../examples/demo.sexton', import.meta.url))],
    ])
      expect(await cli(...flags, '--yes', '--kinds', 'sa', ...unusable)).toMatchObject({
        code: expect.toBeOneOf([1, 2]),
        stdout: '',
        stderr: expect.stringContaining(
          'No finalizer was taken off. If the store is lost, add --allow-unrecorded.',
        ),
      });
    expect((await scene.current(staying)).metadata.finalizers).toContain(FINALIZER);
    expect(
      await cli(...flags, '--yes', '--kinds', 'sa', '--store-ca', 'lost.crt', '--allow-unrecorded'),
    ).toMatchObject({
      code: 0,
      json: { recorded: false },
    });
    await stick();
    expect(await runSexton(scene.home, [...flags, '--yes'])).toMatchObject({
      code: 0,
      json: { recorded: false, items: [{ name: 'staying', outcome: 'released' }] },
    });
    await untilFinalizers(staying, ['example.com/theirs']);
  },
);
