import { expect, test } from 'vitest';
import { barrier } from '../support/fault-proxy.ts';
import { inParallel } from '../support/kube.ts';
import { ALIVE, DELETED, newScene, rolesIn, useServers } from '../support/scene.ts';
import { IS_FULL } from '../support/size.ts';

const servers = useServers();
const OVER_BUDGET = { state: 'held', reason: 'budget' };

test('a wave over the budget is held whole until a person approves exactly it', async () => {
  const { start, rule, kube, until, cli, ask, metrics, deletes, ...scene } = await newScene(servers);
  const rules = [rule({ budget: { max: 3, per: '2s' } })];
  const first = await start({ rules });
  const trigger = await scene.trigger();
  const wave = await inParallel(5, (index) => scene.downstream(`d${index}`, trigger));
  const kept = await scene.downstream('kept', trigger, {
    annotations: { 'helm.sh/resource-policy': 'keep' },
  });
  await until(kept, ALIVE);
  await kube.remove(trigger);
  for (const each of wave) await until(each, OVER_BUDGET);

  // A restart takes longer than the window.
  await first.stop();
  const { url } = await start({ rules });
  expect((await until(wave[0], OVER_BUDGET)).summary).toContain('sexton approve');
  expect((await ask('status')).notices).toMatchObject([{ code: 'budget' }]);
  expect(await metrics()).toContain('sexton_rule_tripped{rule="orphans"} 1');

  const unasked = await cli('approve', '--rule', 'orphans');
  expect(unasked).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('--yes'),
    stdout: expect.stringContaining(wave[4].metadata.uid),
  });
  expect(await cli('approve', kept.metadata.uid, '--yes')).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('helm.sh/resource-policy'),
  });
  expect(deletes()).toEqual([]);

  const { code, json } = await cli('approve', '--rule', 'orphans', '--yes', '--server', url, '-o', 'json');
  const uids = (of) => of.map((each) => each.uid ?? each.metadata.uid).sort();
  expect([code, uids(json.approved)]).toEqual([0, uids(wave)]);
  for (const each of wave) expect(rolesIn(await until(each, DELETED))).toContain('approval');
  const [{ data }] = await scene.sql("select data from records where type = 'approval'");
  expect([data.by.username, uids(data.holds)]).toEqual([expect.stringContaining('@'), uids(wave)]);

  const later = await inParallel(4, (index) => scene.downstream(`later${index}`, trigger));
  await expect.poll(async () => (await ask('status')).rules[0].budget.tripped).toBe(true);
  expect(await kube.exists(kept)).toBe(true);
  expect((await Promise.all(later.map(kube.exists))).filter(Boolean).length).toBeGreaterThan(0);
});

test.runIf(IS_FULL)(
  'a pause waits for the request in flight, holds the rest across a restart, and leaves recording on',
  async () => {
    const { start, kube, proxy, until, cli, ask, deletes, ...scene } = await newScene(servers, 'embedded');
    const first = await start();
    const [sent, release] = [barrier(), barrier()];
    proxy.on(/^DELETE/, ({ forward }) => Promise.all([sent.open(), release.opened]).then(() => forward()), 1);
    const trigger = await scene.trigger();
    const inFlight = await scene.downstream('in-flight', trigger);
    await kube.remove(trigger);
    await sent.opened;

    const pausing = cli('pause', '--note', 'a drill', '-o', 'json');
    await expect.poll(async () => (await ask('status')).paused).toMatchObject({ note: 'a drill' });
    release.open();
    expect(await pausing).toMatchObject({ code: 0, json: { openAttempts: [] } });
    expect(await scene.why(inFlight)).toMatchObject(DELETED);

    await first.stop('SIGKILL');
    await start();
    const waiting = await scene.downstream('waiting', trigger);
    expect((await until(waiting, { state: 'held', reason: 'paused' })).summary).toContain('sexton resume');
    expect(deletes()).toEqual(['in-flight']);

    await cli('resume');
    await until(waiting, DELETED);
  },
);

test.runIf(IS_FULL)(
  'jobs that wait are withdrawn by a pause, a longer TTL, an edit of the rule, and its removal',
  async () => {
    const { start, rule, kube, proxy, until, cli, write, namespace } = await newScene(servers);
    const expiring = (spec = {}) => rule({ when: { expired: { from: 'Metadata' } }, ...spec });
    await start({ rules: [expiring()] });
    const fault = proxy.on(/^DELETE/, ({ respond }) => respond(503, 'Not now'));
    const objects = await inParallel(3, (index) =>
      kube.create('ConfigMap', { namespace, name: `c${index}`, annotations: { 'sexton.dev/ttl': '1s' } }),
    );
    const [extended, unmatched, unruled] = objects;
    for (const each of objects) await until(each, { state: 'failing' });

    await cli('pause');
    await until(extended, { state: 'held', reason: 'paused' });
    await cli('resume');
    await until(extended, { state: 'failing' });
    await kube.annotate(extended, { 'sexton.dev/ttl': '2w' });
    await until(extended, { state: 'withdrawn', reason: 'not-expired' });
    write(
      'rules.json',
      expiring({
        match: { kinds: ['cm'], namespaces: [namespace], condition: "object.metadata.name != 'c1'" },
      }),
    );
    await until(unmatched, { state: 'withdrawn', reason: 'no-longer-matches' });
    write('rules.json', '# No rules.');
    await until(unruled, { state: 'withdrawn', reason: 'rule-removed' });

    fault.lift();
    expect(await Promise.all(objects.map(kube.exists))).toEqual([true, true, true]);
  },
);
