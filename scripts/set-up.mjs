/** Installs and builds what a fresh clone lacks, so that `npm start` and `npm test` need no other step. */
import { spawnSync } from 'node:child_process';
import { statSync } from 'node:fs';

function npm(...args) {
  const { status, stdout, stderr } = spawnSync('npm', args, { encoding: 'utf8' });
  if (status === 0) return;
  process.stderr.write(`${stdout ?? ''}${stderr ?? ''}"npm ${args.join(' ')}" failed.\n`);
  process.exit(1);
}

const changedAtMs = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

if (changedAtMs('node_modules/.package-lock.json') < changedAtMs('package-lock.json')) {
  process.stderr.write('Installing dependencies.\n');
  npm('ci', '--include=dev', '--no-audit', '--no-fund');
}
npm('run', 'build');
