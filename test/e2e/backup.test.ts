import { cpSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { scriptIn } from '../support/manual.ts';
import { ALIVE, DELETED, newScene, useServers } from '../support/scene.ts';
import { createDatabase, newPostgres } from '../support/servers.ts';
import { shellIn } from '../support/shell.ts';
import { IS_FULL } from '../support/size.ts';
import { startStandby } from '../support/standby.ts';

const servers = useServers();

const HELD = { state: 'held', reason: 'paused' };
const pausedFor = (sign) => ({
  paused: { by: { via: 'self' } },
  notices: expect.arrayContaining([
    expect.objectContaining({ code: 'paused', message: expect.stringContaining(sign) }),
  ]),
});

test("the manual's restore starts paused, catches up, carries on and replays", async () => {
  const { home, kube, store, start, trigger, downstream, until, cli, ask, deletes } = await newScene(servers);
  const sh = await shellIn(home, ['postgres-client'], { SEXTON_STORE: store });
  const first = await start();
  const [early, late] = [await trigger('early'), await trigger('late')];
  const [done, spared] = [await downstream('done', early), await downstream('spared', late)];
  await until(spared, ALIVE);
  await sh(scriptIn('docs/operations.md', 'Back up the store'));

  // The backup knows of neither this deletion, nor the pause that spares the other.
  await kube.remove(early);
  await until(done, DELETED);
  await cli('pause');
  await kube.remove(late);
  await until(spared, { state: 'held' });
  await first.stop('SIGKILL');

  const restored = await createDatabase(servers.postgres);
  await sh(scriptIn('docs/operations.md', 'Restore a backup'), { SEXTON_STORE: restored });
  const second = await start({ store: restored });
  await until(done, { state: 'observed' });
  await until(spared, HELD);
  expect(deletes()).toEqual(['done']);
  expect(await ask('status')).toMatchObject(pausedFor('restored from a backup'));
  expect(second.output.stderr).toMatch(/Sexton paused itself at \S+ The store was restored from a backup/);

  await cli('resume', '--store', restored);
  await until(spared, DELETED);
  expect(await ask('replay')).toMatchObject({ mismatches: [], chainIntact: true });

  const imported = await createDatabase(servers.postgres);
  await sh(`sexton export - --store ${restored} | sexton import - --store ${imported}`);
  expect((await cli('status', '--store', imported, '-o', 'json')).json).toMatchObject(pausedFor('imported'));
});

test.runIf(IS_FULL)(
  'a running Sexton carries on after a failover that lost nothing, and pauses after one that lost a pause',
  async () => {
    const primary = await newPostgres();
    onTestFinished(primary.destroy);
    const current = await startStandby(primary);
    onTestFinished(current.destroy);
    // The scene replays its log as it ends, which is before the servers that were made earlier do.
    let lagging: object;
    onTestFinished(() => lagging?.destroy());
    const { kube, start, trigger, downstream, until, cli, ask, deletes } = await newScene({
      ...servers,
      postgres: primary,
    });
    const sexton = await start();
    const [early, late] = [await trigger('early'), await trigger('late')];
    const [done, spared] = [await downstream('done', early), await downstream('spared', late)];
    await until(spared, ALIVE);

    await current.takeOver();
    await kube.remove(early);
    await until(done, DELETED);

    lagging = await startStandby(current);
    await lagging.fallBehind();
    await cli('pause');
    await kube.remove(late);
    await until(spared, HELD);
    await lagging.takeOver();
    await expect.poll(() => ask('status')).toMatchObject(pausedFor('lacks records'));
    await until(spared, HELD);
    expect(deletes()).toEqual(['done']);
    await expect.poll(() => sexton.output.stderr).toContain('The store has gone back in time');
  },
);

test.runIf(IS_FULL)(
  "an embedded store's folder may be moved, but a copy that is put back pauses even a teardown",
  async () => {
    const { home, kube, store, start, trigger, write, cli, deletes } = await newScene(servers, 'embedded');
    await (await start()).stop('SIGKILL');
    const [moved, copy] = [join(home, 'moved'), join(home, 'copy')];
    cpSync(store, copy, {
      recursive: true,
      preserveTimestamps: true,
      filter: (path) => !path.endsWith('socket'),
    });
    renameSync(store, moved);
    expect((await cli('pause', '--store', moved, '-o', 'json')).json.pause.note).toBeNull();
    rmSync(moved, { recursive: true });
    renameSync(copy, store);

    const account = await trigger();
    const flags = ['--yes', '--skip-lists=*', '--kubeconfig', join(home, 'kubeconfig')];
    expect(await cli('teardown', '-f', write('account.json', account), ...flags)).toMatchObject({
      code: 1,
      stdout: expect.stringContaining('restored from a backup, or copied'),
    });
    expect([await kube.exists(account), deletes()]).toEqual([true, []]);
  },
);
