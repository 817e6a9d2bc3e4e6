import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { adminClient } from '@sexton/sandbox';
import { expect, test } from 'vitest';
import { newGenerationScene } from '../support/generation-scene.ts';
import { crdFor, pathOf } from '../support/kube.ts';
import { execute, programsOf } from '../support/programs.ts';
import { DELETED, newScene, temporaryFolder, useServers } from '../support/scene.ts';
import { IS_FULL } from '../support/size.ts';

const servers = useServers();
const { kubectl } = await programsOf('kubectl');

/** Applies what `sexton rbac` prints, and gives a token with just that. */
async function grant({ kube, cli, write, namespace, rule }, ...flags) {
  const account =
    (await kube.find('ServiceAccount', namespace, namespace)) ??
    (await kube.create('ServiceAccount', { namespace, name: namespace }));
  const { json, stderr } = await cli(
    ...['rbac', '--kubeconfig', servers.plane.kubeconfig, '--rules', write('wanted.json', rule())],
    ...['--service-account', `${namespace}/${namespace}`, '-o', 'json', ...flags],
  );
  await execute(kubectl, ['apply', '--kubeconfig', servers.plane.kubeconfig, '--filename', '-'], {
    env: { HOME: temporaryFolder() },
    input: JSON.stringify(json),
  });
  const { token } = (await kube.send('POST', `${pathOf(account)}/token`, { spec: {} })).status;
  const request = adminClient(servers.plane.url, servers.plane.caFile, token);
  return { token, notes: stderr, statusOf: async (method, path) => (await request(method, path)).status };
}

test("the roles cover the cluster's own kinds and the rule, and leave out Secrets, which are then not blind", async () => {
  const scene = await newScene(servers);
  const { kube, start, ask, trigger, downstream, until, namespace } = scene;
  await kube.define(crdFor('example.com'));
  const { token, notes, statusOf } = await grant(scene);
  expect(notes).toContain('Run Sexton with --ignore Secret.');
  await start({ token, watch: null, ignore: 'Secret', 'skip-lists': null });
  const { kinds, cluster } = await ask('status');
  expect(kinds).toContainEqual(expect.objectContaining({ kind: 'Widget', state: 'live' }));
  expect(cluster.ignored).toEqual(['Secret']);
  expect((await ask('deletions')).unseen).toMatchObject([{ code: 'ignored' }]);

  const owner = await trigger();
  const orphan = await downstream('orphan', owner);
  await kube.remove(owner);
  await until(orphan, DELETED);
  expect(await statusOf('GET', '/api/v1/secrets')).toBe(403);
  expect(await statusOf('DELETE', `/api/v1/namespaces/${namespace}/serviceaccounts/any`)).toBe(403);
  expect(await statusOf('DELETE', '/api/v1/namespaces/default/configmaps/unmatched')).toBe(403);
});

test.each([
  ['a pattern', '*'],
  ['an exact name', ''],
])('printed again for a dry run, they take back the right to delete under %s', async (_, suffix) => {
  const scene = await newScene(servers);
  const match = { kinds: ['ConfigMap'], namespaces: [scene.namespace + suffix] };
  const under = (mode) => grant({ ...scene, rule: () => scene.rule({ mode, match }) });
  const { statusOf, notes } = await under('Enforce');
  expect(notes.includes('configmaps are across the cluster')).toBe(suffix === '*');
  const deleting = () => statusOf('DELETE', `/api/v1/namespaces/${scene.namespace}/configmaps/absent`);
  await expect.poll(deleting).toBe(404);
  await under('DryRun');
  await expect.poll(deleting).toBe(403);
});

test.runIf(IS_FULL)(
  'the notes tell what a GenerateRule needs beyond them, when enforced and when no longer',
  async () => {
    const { cli, write } = await newScene(servers);
    const example = readFileSync('examples/rules/team-defaults.yaml', 'utf8');
    const notesOn = async (text) =>
      (await cli('rbac', '--kubeconfig', servers.plane.kubeconfig, '--rules', write('rule.yaml', text)))
        .stderr;
    expect(await notesOn(example)).toContain('release-finalizers');
    expect(await notesOn(example.replaceAll('mode: DryRun', 'mode: Enforce'))).toContain('"bind"');
  },
);

test.runIf(IS_FULL)('a rule about Secrets gets no right to them unless the flag asks for it', async () => {
  const { cli } = await newScene(servers);
  const rules = resolve('examples/rules/copied-secrets.yaml');
  const rbac = (...flags) =>
    cli('rbac', '--kubeconfig', servers.plane.kubeconfig, '--rules', rules, ...flags);
  expect(await rbac()).toMatchObject({
    code: 2,
    stdout: '',
    stderr: expect.stringContaining('--read-secrets'),
  });
  expect((await rbac('--read-secrets')).stdout).toContain('secrets');
});

test.runIf(IS_FULL)(
  'with --namespaces they are enough to generate there, and give nothing elsewhere',
  async () => {
    const scene = await newGenerationScene(servers);
    const { kube, start, trigger, untilMade, untilGone, namespace, owners } = scene;
    const namespaces = `${namespace},${owners}`;
    const { token, statusOf } = await grant(scene, '--namespaces', namespaces, '--watch', 'sa');
    await start({ token, namespaces, 'skip-lists': null });
    const owner = await trigger();
    const made = await untilMade(owner);
    await kube.remove(owner);
    for (const each of [made, owner]) await untilGone(each);
    expect(await statusOf('GET', '/api/v1/namespaces/default/configmaps')).toBe(403);
  },
);

test('with --namespaces, a rule for claims may list volumes and do nothing else to them', async () => {
  const scene = await newScene(servers);
  const rule = () => scene.rule({ match: { kinds: ['pvc'] } });
  const { statusOf } = await grant({ ...scene, rule }, '--namespaces', scene.namespace);
  await expect.poll(() => statusOf('GET', '/api/v1/persistentvolumes')).toBe(200);
  expect(await statusOf('DELETE', '/api/v1/persistentvolumes/any')).toBe(403);
});
