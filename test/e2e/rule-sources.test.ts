import { mkdirSync, renameSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { ruleCrds } from '@sexton/model';
import { expect, onTestFinished, test } from 'vitest';
import { barrier } from '../support/fault-proxy.ts';
import { newGenerationScene } from '../support/generation-scene.ts';
import { inParallel, pathOf } from '../support/kube.ts';
import { ALIVE, DELETED, newScene, useServers } from '../support/scene.ts';
import { IS_FULL } from '../support/size.ts';

const servers = useServers();

test('rules mounted from a ConfigMap are followed, and a broken edit leaves the last good ones in force', async () => {
  const { start, rule, kube, until, ask, home, ...scene } = await newScene(servers);
  const mount = join(home, 'mount');
  // As the kubelet does it: a new folder, and one rename of the link that the files point through.
  const publish = (version, text) => {
    mkdirSync(join(mount, `..${version}`), { recursive: true });
    writeFileSync(join(mount, `..${version}`, 'rules.yaml'), text);
    symlinkSync(`..${version}`, join(mount, '..next'));
    renameSync(join(mount, '..next'), join(mount, '..data'));
  };
  publish(1, JSON.stringify(rule({ mode: 'DryRun' })));
  symlinkSync('..data/rules.yaml', join(mount, 'rules.yaml'));
  const sexton = await start({ rules: [], args: ['--rules', mount] });
  const trigger = await scene.trigger();
  const first = await scene.downstream('first', trigger);
  await kube.remove(trigger);
  await until(first, { state: 'dry-run' });

  publish(2, JSON.stringify(rule()));
  await until(first, DELETED);

  publish(3, JSON.stringify(rule({ grace: 'a while' })));
  await expect
    .poll(async () => (await ask('status')).problems)
    .toMatchObject([
      { code: 'rule-file-broken', message: expect.stringMatching(/rules.yaml:1:\d+: spec.grace/) },
    ]);
  await until(await scene.downstream('second', trigger), DELETED);
  expect(sexton.output.stderr).toContain('A rule file is broken');

  publish(4, JSON.stringify(rule()));
  await scene.untilHealthy();
});

test.runIf(IS_FULL)(
  'a rule in the cluster reports on itself, and an invalid one stops no other',
  async () => {
    const { launch, rule, kube, proxy, until, namespace, ...scene } = await newScene(servers);
    await kube.define(ruleCrds()[0]);
    await expect(kube.apply(rule({ grace: '1 fortnight' }))).rejects.toThrow('spec.grace');
    const invalid = await kube.apply(rule({ match: { kinds: ['cm'], condition: 'objet.x' } }, 'invalid'));
    const valid = await kube.apply(rule({ budget: { max: 2, per: '1.5h' } }));
    // A rule in the cluster is in no namespace, so the next test's Sexton would take it up.
    onTestFinished(() => Promise.all([invalid, valid].map(kube.remove)));
    await launch({ rules: [] });
    const statusOf = (object) => expect.poll(async () => (await kube.send('GET', pathOf(object))).status);

    await statusOf(invalid).toMatchObject({
      observedGeneration: 1,
      conditions: [
        {
          type: 'Ready',
          status: 'False',
          reason: 'Invalid',
          message: expect.stringContaining('Did you mean "object"'),
        },
        {},
      ],
    });
    const trigger = await scene.trigger();
    const wave = await inParallel(3, (index) => scene.downstream(`d${index}`, trigger));
    for (const each of wave) await until(each, ALIVE);
    await kube.remove(trigger);
    await statusOf(valid).toMatchObject({
      conditions: [{ status: 'True' }, { type: 'Tripped', status: 'True' }],
      counts: { held: 3 },
    });

    await kube.patch(valid, { spec: { budget: { max: 3 } } });
    await statusOf(valid).toMatchObject({
      observedGeneration: 2,
      conditions: [{}, { status: 'False' }],
      counts: { held: 0, deleted: 3 },
    });
    const reply = await fetch(`${proxy.url}${pathOf(valid)}`, {
      headers: {
        Authorization: `Bearer ${servers.plane.token}`,
        Accept: 'application/json;as=Table;g=meta.k8s.io;v=v1',
      },
    });
    expect((await reply.json()).rows[0].cells.slice(0, 8)).toEqual([
      'orphans',
      'Enforce',
      'True',
      'False',
      0,
      0,
      0,
      3,
    ]);
    expect(await scene.sql("select from records where type = 'rule'")).toHaveLength(3);
  },
);

test.each([
  ["the rule's own event", 0],
  ['discovery', 1],
])("removing the rules' CRD holds what they made, when %s tells of it first", async (_, slowReads) => {
  const { start, rule, kube, proxy, until, cli, trigger, untilMade, deletes } =
    await newGenerationScene(servers);
  const [, definition] = ruleCrds();
  await kube.define(definition);
  await kube.apply(rule({ onRuleDelete: 'Delete' }));
  await start({ rules: [] });
  const made = await untilMade(await trigger());

  // The rule's event makes Sexton read the CRD. While that read waits, discovery finds the kind gone and stops its watch.
  // If the event falls between two watches, the read that waits is discovery's own, and that must not time out.
  const isHeld = barrier();
  proxy.on(
    /^GET .*definitions\/generaterules/,
    ({ forward }) => Promise.race([isHeld.opened, sleep(6000)]).then(() => forward()),
    slowReads,
  );
  await kube.send(
    'DELETE',
    `/apis/apiextensions.k8s.io/v1/customresourcedefinitions/${definition.metadata.name}`,
  );
  await until(made, {
    state: 'held',
    reason: 'rule-missing',
    detail: expect.stringContaining('went with its CRD'),
  });
  expect(deletes()).toEqual([]);
  isHeld.open();

  expect((await cli('approve', '--rule', 'copies', '--yes')).stdout).toContain('Approved 1 object');
  await until(made, { ...DELETED, reason: 'rule-deleted' });
});
