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
  logLevel: 'warn',
  define: { SEXTON_BUILD: JSON.stringify(build()) },
});
