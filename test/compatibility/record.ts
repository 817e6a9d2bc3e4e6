/** Makes the fixtures of a new format: `npx tsx test/compatibility/record.ts NAME`. It takes about five minutes. */

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { logEntry } from '@sexton/model';
import { programsOf } from '../support/programs.ts';
import { createDatabase, newPlane, newPostgres } from '../support/servers.ts';
import { runSexton } from '../support/sexton.ts';
import { contentsOf, FILES, FIXTURES, pack } from './fixtures.ts';
import { playStory } from './story.ts';

const [name] = process.argv.slice(2);
assert(name, 'Name the format.');
const target = join(FIXTURES, name);
assert(!existsSync(target), `${target} exists, and a format's fixtures are never made again.`);
const home = mkdtempSync(join(tmpdir(), 'sexton-test-'));
const postgres = await newPostgres();
const stores = { postgres: await createDatabase(postgres), embedded: join(home, 'store') };
const outputOf = (program, ...args) => execFileSync(program, args, { maxBuffer: 2 ** 28 });

const contents = {};
for (const [form, store] of Object.entries(stores)) {
  const plane = await newPlane();
  await playStory(plane, mkdtempSync(join(home, form)), store).finally(plane.stop);
  contents[form] = await contentsOf(store);
  const missing = [...logEntry._zod.propValues.type].filter((type) => !contents[form].types[type]);
  assert.deepEqual([missing, contents[form].mismatches], [[], []]);
}

mkdirSync(target);
const { pg_dump } = await programsOf('postgres-client');
writeFileSync(join(target, FILES.postgres), pack(outputOf(pg_dump, '--no-owner', stores.postgres)));
writeFileSync(
  join(target, FILES.embedded),
  pack(outputOf('tar', '--create', '--file=-', '--directory', stores.embedded, '.')),
);
await runSexton(home, ['export', join(target, FILES.exported), '--store', stores.postgres]);
writeFileSync(
  join(target, 'contents.json'),
  JSON.stringify({ ...contents, exported: contents.postgres }, null, 2),
);

await postgres.destroy();
rmSync(home, { recursive: true });
