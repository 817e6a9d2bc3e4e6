/** Records what a release decides: `npx tsx test/compatibility/verdicts/record.ts DECIDER_VERSION path/to/its/sexton.js`. */
import assert from 'node:assert/strict';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { createDatabase, startServers } from '../../support/servers.ts';
import { newDriver } from '../driver.ts';
import { playVerdicts } from './story.ts';

const [decider, script] = process.argv.slice(2);
assert(decider && script, "Give the version of a release's decider, and the path of its built sexton.js.");
const home = mkdtempSync(join(tmpdir(), 'sexton-test-'));
const servers = await startServers();
const driver = newDriver(servers.plane, home, await createDatabase(servers.postgres), resolve(script));
try {
  await playVerdicts(servers, driver);
  await driver.stop();
  await driver.cli('replay');
  const file = join(import.meta.dirname, `${decider}.sexton`);
  rmSync(file, { force: true });
  await driver.cli('export', file);
} finally {
  await driver.stop();
  await servers.stop();
  rmSync(home, { recursive: true });
}
