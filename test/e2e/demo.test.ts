import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { dirname, join } from 'node:path';
import { findPrograms } from '@sexton/sandbox';
import { expect, test } from 'vitest';
import { temporaryFolder } from '../support/scene.ts';
import { runSexton, spawnSexton } from '../support/sexton.ts';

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
  expect(json.why.map(({ state }) => state)).toEqual(['deleted', 'already-absent', 'held']);
  expect([readdirSync(tmp), readdirSync(home)]).toEqual([[], ['mine']]);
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
