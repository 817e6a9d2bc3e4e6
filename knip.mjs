/** The check for unused files, exports and dependencies. */
import { readdirSync, readFileSync } from 'node:fs';

// The root sets each library's version, and the workspaces say which they use. So it is unused if none names it.
const inWorkspaces = ['packages', 'services']
  .flatMap((group) => readdirSync(group).map((name) => `${group}/${name}/package.json`))
  .flatMap((file) => Object.keys(JSON.parse(readFileSync(file, 'utf8')).dependencies ?? {}));

export default {
  includeEntryExports: true,
  ignoreExportsUsedInFile: true,
  ignore: ['examples/controllers/**'],
  ignoreBinaries: ['openssl', 'prlimit', 'vite'],
  workspaces: {
    '.': {
      entry: ['test/**/record.ts', 'test/bench/redaction.ts'],
      ignoreDependencies: [...new Set(inWorkspaces)],
    },
  },
};
