import { join } from 'node:path';
import { kubeconfigFor } from '@sexton/sandbox';
import { expect } from 'vitest';
import { newKey } from './age-key.ts';
import { execute, programsOf } from './programs.ts';
import { newScene } from './scene.ts';
import { startControllers } from './servers.ts';

/** Every controller that needs no node, and quick to bind volumes. */
export const startAllControllers = (plane, controllers = '*') =>
  startControllers(plane, [
    `--controllers=${controllers}`,
    `--service-account-private-key-file=${join(plane.dir, 'service-accounts.key')}`,
    `--root-ca-file=${plane.caFile}`,
    '--pvclaimbinder-sync-period=1s',
    '--horizontal-pod-autoscaler-sync-period=1s',
    '--kube-api-qps=500',
    '--kube-api-burst=500',
  ]);

/** A scene with a key to seal to, Helm and kubectl, and `restore` through the fault proxy. */
export async function newUndoScene(servers) {
  const scene = await newScene(servers);
  const { kube, namespace, home, write, cli, ask } = scene;
  const { identity, recipient } = await newKey();
  const kubeconfig = write(
    'caller',
    kubeconfigFor({ server: scene.proxy.url }, { token: servers.plane.token }),
  );
  const tool = (name) => async (args, input?) =>
    execute(
      (await programsOf(name))[name],
      [...args, '--kubeconfig', servers.plane.kubeconfig, '-n', namespace],
      {
        env: { HOME: home, PATH: process.env.PATH },
        input,
      },
    );
  return {
    ...scene,
    recipient,
    kubeconfig,
    key: write('key.txt', `# public key: ${recipient}\n${identity}\n`),
    helm: tool('helm'),
    kubectl: tool('kubectl'),
    list: async (path) => (await kube.send('GET', path.replace('NS', `namespaces/${namespace}`))).items,
    /** The position of a record up to which the log has these objects as they are now. */
    async positionWith(...objects) {
      for (const { metadata } of objects)
        await expect
          .poll(async () =>
            Number((await ask('history', { object: metadata.uid, limit: 1 })).items?.[0].resourceVersion),
          )
          .toBeGreaterThanOrEqual(Number(metadata.resourceVersion));
      const [{ position }] = await scene.sql('select position from log_head');
      return String(position);
    },
    untilGone: (...objects) =>
      Promise.all(objects.map((object) => scene.until(object, { state: 'observed' }))),
    async apply(...args) {
      const result = await cli('restore', ...args, '--apply', '--kubeconfig', kubeconfig, '-o', 'json');
      const items = result.json?.items ?? [];
      return {
        ...result,
        items,
        outcomes: Object.fromEntries(items.map((each) => [`${each.kind}/${each.name}`, each.outcome])),
      };
    },
    volume: (name, persistentVolumeReclaimPolicy = 'Retain') =>
      kube.create(
        'PersistentVolume',
        { name: `${namespace}-${name}` },
        {
          spec: {
            storageClassName: namespace,
            capacity: { storage: '1Gi' },
            accessModes: ['ReadWriteOnce'],
            persistentVolumeReclaimPolicy,
            csi: { driver: 'disks.example.com', volumeHandle: `${namespace}-${name}` },
          },
        },
      ),
  };
}
