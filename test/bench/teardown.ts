import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { mkdtempSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { findPrograms } from '@sexton/sandbox';
import { stringify } from 'yaml';
import { configMap } from '../support/installation.ts';
import { inParallel, kubeOf } from '../support/kube.ts';
import { SEXTON } from '../support/sexton.ts';

const OBJECTS = 1000;

/** Each command as a user would type it, from its start to its exit, in a home with no caches and no store. */
export async function teardown({ plane, home, run }) {
  const kube = kubeOf(plane);
  const { kubectl } = await findPrograms('kubectl', process.env);
  const commands = [
    ['sexton', process.execPath, SEXTON, 'teardown', '--yes'],
    ['waiting', kubectl, 'delete'],
    ['floor', kubectl, 'delete', '--wait=false'],
  ];
  const figures = {};
  for (const [name, program, ...args] of run % 2 === 0 ? commands.reverse() : commands) {
    const namespace = `b${randomBytes(4).toString('hex')}`;
    await kube.create('Namespace', { name: namespace });
    const manifests = Array.from({ length: OBJECTS }, (_, index) =>
      configMap({ namespace, name: `c${index}` }),
    );
    await inParallel(OBJECTS, (index) => kube.apply(manifests[index]));
    const own = mkdtempSync(join(home, 'user-'));
    writeFileSync(join(own, 'bundle.yaml'), manifests.map((each) => stringify(each)).join('---\n'));

    const startedMs = performance.now();
    const env = { PATH: process.env.PATH, HOME: own, KUBECONFIG: plane.kubeconfig };
    await promisify(execFile)(program, [...args, '-f', 'bundle.yaml'], { cwd: own, env });
    figures[name] = (performance.now() - startedMs) / 1000;
    assert.deepEqual((await kube.send('GET', `/api/v1/namespaces/${namespace}/configmaps`)).items, []);
  }
  return [
    {
      work: 'Tear down 1,000 objects, beside `kubectl delete`',
      unit: 's',
      sexton: figures.sexton,
      baseline: figures.waiting,
      atMost: 0.2,
    },
    {
      work: 'The same, beside `kubectl delete --wait=false`',
      unit: 's',
      sexton: figures.sexton,
      baseline: figures.floor,
      atMost: 1.3,
    },
  ];
}
