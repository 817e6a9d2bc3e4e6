import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { defineConfig } from 'tsdown';

const { version } = JSON.parse(readFileSync('package.json', 'utf8'));

/** Every record names the build that wrote it. Outside a git checkout that is the version alone. */
function build(): string {
  try {
    return `${version}+${execFileSync('git', ['rev-parse', '--short=12', 'HEAD'], { stdio: 'pipe' }).toString().trim()}`;
  } catch {
    return version;
  }
}

export default defineConfig({
  entry: {
    sexton: 'services/cli/src/sexton.ts',
    'engine-thread': 'packages/store/src/embedded/engine-thread.ts',
  },
  platform: 'node',
  fixedExtension: false,
  dts: false,
  // Loaded file by file, and with all that Sexton does not use, these would add two seconds to every start.
  deps: { alwaysBundle: [/^(@kubernetes\/client-node|@bufbuild\/\w+|bullmq|ioredis|kysely|yaml|zod)(\/|$)/] },
  logLevel: 'warn',
  define: { SEXTON_BUILD: JSON.stringify(build()) },
});
