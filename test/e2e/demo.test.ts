import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { dirname, join } from 'node:path';
import { findPrograms } from '@sexton/sandbox';
import { expect, test } from 'vitest';
import { temporaryFolder } from '../support/scene.ts';
import { runSexton, spawnSexton } from '../support/sexton.ts';
import { IS_FULL } from '../support/size.ts';

async function environment() {
  const [home, tmp] = [temporaryFolder(), temporaryFolder()];
  const programs = await findPrograms('control-plane', process.env);
  writeFileSync(join(home, 'mine'), 'This is not [a kubeconfig, and reading it would fail.');
  return {
    home,
    tmp,
    env: {
      TMPDIR: tmp,
      KUBECONFIG: join(home, 'mine'),
      KUBEBUILDER_ASSETS: dirname(programs['kube-apiserver']),
    },
  };
}

test('the demo plays its story on a real control plane, and leaves nothing behind', async () => {
  const { home, tmp, env } = await environment();
  const { code, json } = await runSexton(home, ['demo', '-o', 'json'], { env });
  expect([code, json.live, json.replay.mismatches]).toEqual([0, true, []]);
  expect(json.scan.items.map(({ finding }) => finding)).toEqual(['orphan', 'orphan', 'orphan']);
  expect(json.restored.map(({ name, outcome }) => `${name} ${outcome}`)).toEqual([
    'pr-42 created',
    'pr-42-routes created',
  ]);
  expect(json.why.map(({ state }) => state)).toEqual(['deleted', 'already-absent', 'held']);
  expect([readdirSync(tmp), readdirSync(home)]).toEqual([[], ['mine']]);
});

test.runIf(IS_FULL)('the demo leaves leftovers, a stuck object and edits for the console', async () => {
  const { home, env } = await environment();
  expect((await runSexton(home, ['demo', '--record', 'log.sexton'], { env })).code).toBe(0);
  const ask = async (...args) =>
    (await runSexton(home, [...args, '--store', 'log.sexton', '-o', 'json'])).json.items;
  expect(await ask('scan', '-n', 'shop')).toMatchObject([
    { name: 'summer-sale', finding: 'unused' },
    { name: 'legacy', finding: 'dangling' },
    { name: 'old-uploads', finding: 'unused' },
  ]);
  expect(await ask('stuck', '--for', '0s')).toMatchObject([{ name: 'artifacts' }]);
  expect(await ask('history', 'cm/settings')).toHaveLength(2);
  expect(await ask('deletions', '--kind', 'cm', '--name', 'pr-42-routes')).toHaveLength(1);
});

test("the demo's servers stop even when it is killed", async () => {
  const { home, tmp, env } = await environment();
  const demo = spawnSexton(home, ['demo'], { env });
  await expect.poll(() => demo.output.stdout).toContain('Starting Sexton');
  const { port } = new URL(
    JSON.parse(readFileSync(join(tmp, readdirSync(tmp)[0], 'kubeconfig'), 'utf8')).clusters[0].cluster.server,
  );
  const isListening = () =>
    new Promise((resolve) => {
      const socket = connect(Number(port), '127.0.0.1', () => resolve(!!socket.destroy())).on('error', () =>
        resolve(false),
      );
    });
  expect(await isListening()).toBe(true);
  await demo.stop('SIGKILL');
  await expect.poll(isListening).toBe(false);
});
