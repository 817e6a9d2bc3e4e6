// Gives each team's Namespace a folder on a shared disk, and a ConfigMap that says where it is.
// The folder is removed with the Namespace, even one that is deleted by force while Sexton is down.
import { mkdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { defineController, defineResource } from 'kube-sexton';

const root = process.env.TEAM_STORAGE ?? '/mnt/teams';

const folder = defineResource({
  name: 'folder',
  async create({ team }: { team: string }, { key }) {
    const path = join(root, `${team}-${key}`);
    await mkdir(path, { recursive: true });
    return { path };
  },
  remove: ({ team }, { key }) => rm(join(root, `${team}-${key}`), { recursive: true, force: true }),
});

export default defineController({
  name: 'team-storage',
  for: { kinds: ['Namespace'], selector: { matchLabels: { tier: 'team' } } },
  mode: 'Enforce',
  makes: ['ConfigMap'],
  resources: [folder],
  reconcile(team, context) {
    const made = context.result(folder, 'main');
    return {
      resources: { main: folder({ team: team.metadata.name }) },
      objects: made
        ? [{ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'storage' }, data: made }]
        : [],
    };
  },
});
