import { kubeconfigFor } from '@sexton/sandbox';
import { expect, onTestFinished } from 'vitest';
import { stringify } from 'yaml';
import { newScene } from './scene.ts';
import { spawnSexton } from './sexton.ts';

export const toYaml = (manifests) =>
  manifests.map((each) => stringify(each, { aliasDuplicateObjects: false })).join('---\n');

/** A scene in which teardowns are run through the fault proxy, on its store, with their input in a pipe. */
export async function newTeardownScene(servers, setUp?) {
  const scene = await newScene(servers, setUp);
  const kubeconfigs = new Map();
  const begin = (manifests, args = ['--yes'], token = servers.plane.token) => {
    if (!kubeconfigs.has(token))
      kubeconfigs.set(
        token,
        scene.write(`caller-${kubeconfigs.size}`, kubeconfigFor({ server: scene.proxy.url }, { token })),
      );
    const wiring = ['--kubeconfig', kubeconfigs.get(token), '--store', scene.store];
    const sexton = spawnSexton(scene.home, ['teardown', '-f', '-', ...wiring, ...args], {
      input: toYaml(manifests),
    });
    onTestFinished(() => sexton.stop('SIGKILL'));
    return sexton;
  };
  return {
    ...scene,
    begin,
    /** Runs one to its end. `outcomes` has each object's, under its kind and name. */
    async teardown(manifests, args = ['--yes'], token?) {
      const { code, stdout, stderr } = await begin(manifests, [...args, '-o', 'json'], token).exited;
      const json = stdout ? JSON.parse(stdout) : { items: [] };
      const told = ({ outcome, reason }) =>
        ['deleted', 'not-started'].includes(outcome) ? outcome : `${outcome} ${reason}`;
      return {
        code,
        stderr,
        ...json,
        outcomes: Object.fromEntries(json.items.map((item) => [`${item.kind}/${item.name}`, told(item)])),
      };
    },
    async expectReplay() {
      expect(await scene.cli('replay', '-o', 'json')).toMatchObject({ code: 0, json: { mismatches: [] } });
    },
  };
}
