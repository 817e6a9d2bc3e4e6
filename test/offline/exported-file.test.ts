import { existsSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { openExportFile, systemClock } from '@sexton/host';
import { readExport } from '@sexton/log';
import { sha256 } from '@sexton/model';
import { queriesOn } from '@sexton/protocol';
import { expect, test } from 'vitest';
import { openExportedStore } from '../../packages/store/src/exported/open-exported.ts';
import { simulate } from '../simulation/simulate.ts';
import { emptyStoreIn } from '../support/empty-store.ts';
import { temporaryFolder } from '../support/scene.ts';
import { runSexton } from '../support/sexton.ts';
import { IS_FULL } from '../support/size.ts';

const EXAMPLE = resolve('examples/incident/incident.sexton');
const bytes = readFileSync(EXAMPLE);
const text = gunzipSync(bytes).toString();
const writer = { build: 'test', process: 'test' };

async function open(content) {
  const file = join(temporaryFolder(), 'file');
  writeFileSync(file, content);
  return openExportedStore(await openExportFile(file, file, 'Reading'), writer);
}

const nested = (levels) => '['.repeat(levels) + ']'.repeat(levels);

/** As someone would who knows the format, and makes the last line fit. */
function resealed(change) {
  const lines = change(text.trimEnd().split('\n').slice(0, -1)).join('\n');
  return `${lines}\n${JSON.stringify({ sha256: sha256(`${lines}\n`) })}\n`;
}

test('the walk-through gives the output that it shows', async () => {
  const blocks = readFileSync('docs/walk-through.md', 'utf8').matchAll(/^\$ sexton (.*)\n([\s\S]*?)^```/gm);
  const home = resolve('examples/incident');
  const checked = [...blocks].map(async ([, command, shown]) => {
    const { code, stdout, stderr } = await runSexton(home, command.split(' '), {
      env: { SEXTON_STORE: 'incident.sexton' },
    });
    expect(code, command).toBe(0);
    for (const stretch of shown.split(/^ *…\n/m)) expect(stdout + stderr, command).toContain(stretch);
  });
  expect((await Promise.all(checked)).length).toBeGreaterThan(5);
});

test.each([
  ['cut in its compressed form', bytes.subarray(0, -2000), 'cut short or altered'],
  ['cut at the end of a line', gzipSync(text.replace(/[^\n]*\n$/, '')), 'It stops after record'],
  [
    'with a flipped bit',
    Buffer.from(bytes.map((byte, index) => (index === 20_000 ? byte ^ 1 : byte))),
    'cut short or altered',
  ],
  [
    'with another header',
    text.replace('"build":"example"', '"build":"another"'),
    'does not match the digest',
  ],
  [
    'with a line nested 100,000 deep',
    resealed((lines) => lines.with(5, lines[5].replace('"data":{', `"data":{"a":${nested(100_000)},`))),
    'Line 6 is nested over 1000 levels deep',
  ],
  [
    'with a line that is only nesting',
    resealed((lines) => lines.with(5, nested(100_000))),
    'Line 6 cannot be read',
  ],
  ['that starts with only nesting', nested(100_000), 'is not a file that "sexton export" wrote'],
  ['with a record twice', resealed((lines) => [...lines, lines.at(-1)]), 'out of order'],
  ['with more after its end', text + text, 'follows its end'],
  ['of a later version', text.replace('"version":1', '"version":2'), 'a newer Sexton'],
  ['that is empty', '', 'is not a file that "sexton export" wrote'],
])('a file %s is refused', async (_name, content, message) => {
  await expect(open(content)).rejects.toThrow(message);
});

test.each([
  [
    'a changed record',
    (lines) => lines.map((line) => line.replace('checkout:41', 'checkout:42')),
    'does not match its hash',
  ],
  ['its last records taken out', (lines) => lines.slice(0, -3), 'are missing'],
])(
  'a file with %s and a digest to fit fails replay, and answers no question',
  async (_name, change, message) => {
    const answers = queriesOn(await open(resealed(change)), systemClock);
    expect((await answers.replay({})).mismatches[0].message).toContain(message);
    for (const question of [() => answers.status(), () => answers.history({ object: 'deploy/checkout' })])
      await expect(question()).rejects.toThrow(message);
  },
);

test('a file that was unpacked, and saved with a BOM and CRLF, is the same log', async () => {
  expect(await (await open(`\uFEFF${text.replaceAll('\n', '\r\n')}`)).head()).toEqual(
    await (await open(bytes)).head(),
  );
});

test('a pruned log gives the same answers from its file', async () => {
  const world = await simulate(6);
  const answers = queriesOn(world.operator.store, world.timeline);
  const lines = gunzipSync(Buffer.concat(await (await answers.export()).toArray()))
    .toString()
    .split('\n');
  const fromFile = queriesOn(
    await openExportedStore(
      await readExport(
        'file',
        (async function* () {
          yield* lines;
        })(),
      ),
      writer,
    ),
    world.timeline,
  );
  const essence = async (of) => {
    const objects = [...world.database.tables.partitions('objects').keys()];
    const all = await Promise.all([
      of.replay({}),
      of.deletions({}),
      ...objects.flatMap((object) => [of.why({ object }), of.history({ object }), of.tree({ object })]),
    ]);
    return all.map(({ unseen: _, ...rest }) => rest);
  };
  expect((await answers.replay({})).prunedUpTo).toBeGreaterThan(0);
  expect(await essence(fromFile)).toEqual(await essence(answers));
});

test.runIf(IS_FULL)(
  'import refuses a bad file and leaves no store; a good one can be pruned and exported again',
  async () => {
    const home = temporaryFolder();
    const sexton = (...args) => runSexton(home, [...args, '--store', 'store', '-o', 'json']);
    writeFileSync(join(home, 'cut.sexton'), bytes.subarray(0, -2000));
    expect([(await sexton('import', 'cut.sexton')).code, existsSync(join(home, 'store'))]).toEqual([
      1,
      false,
    ]);

    const piped = await runSexton(home, ['import', '-', '--store', 'store'], {
      input: bytes.subarray(0, -2000),
    });
    expect([piped.code, existsSync(join(home, 'store'))]).toEqual([1, false]);

    await emptyStoreIn(join(home, 'store'));
    await sexton('import', EXAMPLE);
    expect(await sexton('prune', '--before', '0s')).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('--yes'),
    });
    const { cut, dropped } = (
      await sexton('prune', '--before', new Date(Date.now() + 3_600_000).toISOString(), '--yes')
    ).json;
    expect(dropped).toBeGreaterThan(50);
    expect((await sexton('export', 'cut.sexton')).stderr).toContain('--force');
    const { position, headHash } = (await sexton('export', 'again.sexton')).json;
    expect(statSync(join(home, 'again.sexton')).mode & 0o777).toBe(0o600);
    const replayed = await runSexton(home, [
      'replay',
      '--store',
      'again.sexton',
      '--expect-head',
      `${position}:${headHash}`,
      '-o',
      'json',
    ]);
    expect(replayed).toMatchObject({ code: 0, json: { prunedUpTo: cut.position } });
  },
);
