import assert from 'node:assert/strict';
import { mkdtempSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { findPrograms } from '@sexton/sandbox';
import { stringify } from 'yaml';
import { configMap } from '../support/installation.ts';
import { inParallel } from '../support/kube.ts';
import { execute } from '../support/programs.ts';
import { SEXTON } from '../support/sexton.ts';
import { inTurn, secondsOf, secondsUntil, withRig } from './rig.ts';

const OBJECTS = 2000;

/** Each command from its start to its exit, while Sexton records the cluster. kubectl is spared its validation, which takes minutes. */
export async function restore(bench) {
  const rows = [];
  for (const [how, isApplied] of [
    ['created', false],
    ['applied server-side', true],
  ]) {
    const [sexton, baseline] = await measure(bench, isApplied);
    rows.push({
      work: `Restore 2,000 objects that were ${how}, beside \`kubectl create -f\``,
      unit: 's',
      sexton,
      baseline,
      atMost: 2,
    });
  }
  return rows;
}

function measure(bench, isApplied) {
  return withRig(bench, async ({ kube, namespace, store, start, count, value }) => {
    const total = bench.sized(OBJECTS);
    const { kubectl } = await findPrograms('kubectl', process.env);
    const home = mkdtempSync(join(bench.home, 'user-'));
    const options = {
      cwd: home,
      env: { PATH: process.env.PATH, HOME: home, KUBECONFIG: bench.plane.kubeconfig },
    };
    const manifests = Array.from({ length: total }, (_, index) => ({
      ...configMap({ namespace, name: `c${index}` }),
      data: { colour: 'red' },
    }));
    writeFileSync(join(home, 'bundle.yaml'), manifests.map((each) => stringify(each)).join('---\n'));
    const path = `/api/v1/namespaces/${namespace}/configmaps`;
    const untilRecorded = (wanted) =>
      secondsUntil(
        async () =>
          (await count("objects where kind = 'ConfigMap' and namespace = $1 and gone_at is null", [
            namespace,
          ])) === wanted,
        250,
      );
    const empty = async () => {
      assert.equal((await kube.send('GET', path)).items.length, total);
      await untilRecorded(total);
      await inParallel(total, (index) => kube.remove(manifests[index]));
      await untilRecorded(0);
    };

    await start('--watch', 'cm');
    await execute(
      kubectl,
      [...(isApplied ? ['apply', '--server-side'] : ['create']), '--validate=false', '-f', 'bundle.yaml'],
      options,
    );
    await untilRecorded(total);
    const at = String(await value('position from log_head'));
    await empty();
    const timed = (program, args) => async () => {
      const seconds = await secondsOf(() => execute(program, args, options));
      await empty();
      return seconds;
    };
    return inTurn(
      bench.run,
      timed(process.execPath, [SEXTON, 'restore', '-n', namespace, '--at', at, '--store', store, '--apply']),
      timed(kubectl, ['create', '--validate=false', '-f', 'bundle.yaml']),
    );
  });
}
