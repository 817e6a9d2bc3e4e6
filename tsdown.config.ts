import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { defineConfig } from 'tsdown';
import { buildEmptyDatabase } from './scripts/empty-database.ts';

const { version } = JSON.parse(readFileSync('package.json', 'utf8'));

/** Every record names the build that wrote it. Outside a git checkout, SEXTON_COMMIT can give the commit. */
function build(): string {
  const git = spawnSync('git', ['rev-parse', 'HEAD'], { encoding: 'utf8' });
  const commit = process.env.SEXTON_COMMIT || (git.status === 0 ? git.stdout : '');
  return commit ? `${version}+${commit.slice(0, 12)}` : version;
}

export default defineConfig({
  entry: {
    sexton: 'services/cli/src/sexton.ts',
    index: 'services/cli/src/library/index.ts',
    testing: 'services/cli/src/library/testing.ts',
    'engine-thread': 'packages/store/src/embedded/engine-thread.ts',
    'query-thread': 'services/cli/src/threads/query-thread.ts',
  },
  platform: 'node',
  fixedExtension: false,
  dts: false,
  copy: async () => ['packages/sdk/src/types/*.d.ts', await buildEmptyDatabase()],
  // Loaded file by file, and with all that Sexton does not use, these would add two seconds to every start.
  // Being in the bundle, they are no dependencies of the package.
  deps: {
    alwaysBundle: [
      /^(@kubernetes\/client-node|@bufbuild\/\w+|@noble\/[\w-]+|@scure\/base|age-encryption|bullmq|fast-json-patch|ioredis|kysely|p-limit|p-retry|selfsigned|socks|standardwebhooks|yaml|zod)(\/|$)/,
    ],
  },
  // The client library's polyfill for URL needs `punycode`, which makes Node.js 22 and later print a warning.
  alias: { 'whatwg-url': 'node:url' },
  logLevel: 'warn',
  define: { SEXTON_BUILD: JSON.stringify(build()) },
});
