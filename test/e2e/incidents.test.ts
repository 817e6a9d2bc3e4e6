import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { ownedBy, pathOf } from '../support/kube.ts';
import { newScene, useServers } from '../support/scene.ts';
import { startControllers } from '../support/servers.ts';
import { spawnSexton } from '../support/sexton.ts';

const servers = useServers();
beforeAll(async () => (await startControllers(servers.plane)).stop);

test("why follows the real garbage collector's and namespace controller's cascades, as deletions --follow shows them", async () => {
  const { start, kube, until, cli, ask, home, namespace, owners } = await newScene(servers);
  const { url } = await start({ rules: [], watch: 'sa,cm' });
  const follower = spawnSexton(home, [
    'deletions',
    '--follow',
    '--name',
    'leaf',
    '-o',
    'csv',
    '--server',
    url,
  ]);
  onTestFinished(() => follower.stop('SIGKILL'));
  const blocking = (owner) => ({
    ownerReferences: [{ ...ownedBy(owner).ownerReferences[0], blockOwnerDeletion: true }],
  });

  for (const [propagationPolicy, link] of [
    ['Background', 'owner'],
    ['Foreground', 'foreground-owner'],
  ]) {
    const root = await kube.create('ConfigMap', { namespace, name: 'root' });
    const middle = await kube.create('ServiceAccount', { namespace, name: 'middle', ...blocking(root) });
    const leaf = await kube.create('ConfigMap', { namespace, name: 'leaf', ...blocking(middle) });
    for (const each of [root, middle, leaf]) await until(each, { state: 'alive' });
    const { position } = await ask('status');
    await kube.send('DELETE', pathOf(root), { propagationPolicy });

    await until(leaf, {
      state: 'observed',
      causes: [
        { name: 'middle', certainty: 'inferred' },
        { uid: root.metadata.uid, link },
      ],
    });
    await until(root, { state: 'observed', causes: [] });
    expect((await cli('tree', 'cm/root', '--at', String(position))).stdout).toMatch(
      /\* ConfigMap \S+root +alive\n.*middle +alive\n.*leaf +alive/,
    );
  }

  const resident = await kube.create('ConfigMap', { namespace: owners, name: 'leaf' });
  await kube.patch(resident, { data: { last: 'words' } });
  await kube.send('DELETE', `/api/v1/namespaces/${owners}`);
  await until(resident, { state: 'observed', causes: [{ name: owners, link: 'namespace' }] });
  expect((await cli('history', resident.metadata.uid)).stdout).toContain('+  last: words');

  await expect
    .poll(() => follower.output.stdout.match(/,observed,,ConfigMap,\w[\w-]*,leaf,/g))
    .toHaveLength(3);
  expect(await follower.stop('SIGINT')).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/^at,state,/),
  });
});
