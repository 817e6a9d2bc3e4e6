import assert from 'node:assert/strict';
import { findPrograms } from '@sexton/sandbox';
import { inParallel, kubeOf } from '../support/kube.ts';
import { execute } from '../support/programs.ts';
import { newPlane } from '../support/servers.ts';
import { SEXTON } from '../support/sexton.ts';
import { podSpec, workload } from '../support/workloads.ts';
import { inTurn, secondsOf } from './rig.ts';

const OBJECTS = 10_000;
/** Each app has a Deployment, a Service, a Secret and two ConfigMaps, of which one is unused. */
const PER_APP = 5;
const APPS_PER_NAMESPACE = 50;

/** Each command from its start to its exit, on a control plane that holds nothing else. */
export async function scan(bench) {
  const plane = await newPlane();
  try {
    const kube = kubeOf(plane);
    const { kubectl } = await findPrograms('kubectl', process.env);
    const options = {
      cwd: bench.home,
      env: { PATH: process.env.PATH, HOME: bench.home, KUBECONFIG: plane.kubeconfig },
    };
    let apps = 0;
    const growTo = async (objects) => {
      const first = apps;
      apps = Math.ceil(objects / PER_APP);
      const namespaceOf = (app) => `team-${Math.floor(app / APPS_PER_NAMESPACE)}`;
      for (let app = first; app < apps; app += 1)
        if (app % APPS_PER_NAMESPACE === 0) await kube.create('Namespace', { name: namespaceOf(app) });
      await inParallel(apps - first, (index) =>
        createApp(kube, namespaceOf(first + index), `app-${first + index}`),
      );
    };
    const timeScan = () =>
      secondsOf(async () => {
        const { items } = JSON.parse(
          await execute(process.execPath, [SEXTON, 'scan', '-o', 'json'], options),
        );
        assert.equal(items.length, apps);
      });
    const kinds = (await execute(kubectl, ['api-resources', '--verbs=list,watch', '-o', 'name'], options))
      .split('\n')
      .filter((kind) => kind && !/^(events|leases)\b/.test(kind));

    await growTo(bench.sized(OBJECTS) / 10);
    const small = await timeScan();
    await growTo(bench.sized(OBJECTS));
    const [sexton, baseline] = await inTurn(bench.run, timeScan, () =>
      secondsOf(() => execute(kubectl, ['get', kinds.join(), '-A', '-o', 'json'], options)),
    );
    return [
      { work: 'Scan 10,000 objects, beside `kubectl get -o json`', unit: 's', sexton, baseline, atMost: 2 },
      { work: 'The same, beside a scan of 1,000', unit: 's', sexton, baseline: small, atMost: 12 },
    ];
  } finally {
    await plane.stop();
  }
}

async function createApp(kube, namespace, name) {
  const volumes = [
    { name: 'settings', configMap: { name } },
    { name: 'keys', secret: { secretName: name } },
  ];
  await kube.apply(workload('Deployment', namespace, name, {}, podSpec('shop:1', { volumes })));
  await kube.create(
    'Service',
    { namespace, name },
    { spec: { selector: { app: name }, ports: [{ port: 80 }] } },
  );
  await kube.create('Secret', { namespace, name }, { stringData: { key: name } });
  for (const each of [name, `${name}-old`])
    await kube.create('ConfigMap', { namespace, name: each }, { data: { colour: 'red' } });
}
