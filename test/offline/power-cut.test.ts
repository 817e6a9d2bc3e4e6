import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { systemClock } from '@sexton/host';
import { replay } from '@sexton/verify';
import pg from 'pg';
import { describe, expect, onTestFinished, test } from 'vitest';
import { openEmbeddedStore } from '../../packages/store/src/embedded/open-embedded.ts';
import { cutPower, failFlushes, recordFlushes } from '../support/disk.mjs';
import { temporaryFolder } from '../support/scene.ts';
import { runSexton } from '../support/sexton.ts';
import { IS_FULL } from '../support/size.ts';

const ELECTION = { type: 'leader-elected', role: 'watcher' };
const urlOf = (path) => pathToFileURL(resolve(path));

/** A script that runs another, with its flushes going to the disk. */
function onDisk(disk, script) {
  const path = join(temporaryFolder(), 'script.mjs');
  writeFileSync(
    path,
    `(await import('${urlOf('test/support/disk.mjs')}')).recordFlushes(${JSON.stringify(disk)});
    await import('${urlOf(script)}');`,
  );
  return path;
}

async function open(dir, options = {}) {
  const store = await openEmbeddedStore(dir, {
    threadScript: urlOf('dist/engine-thread.js'),
    writer: { build: 'test', process: 'test' },
    clock: systemClock,
    create: false,
    onCrash: console.error,
    ...options,
  });
  onTestFinished(() => store.close());
  return store;
}

describe.runIf(process.platform === 'linux')('after a power cut', () => {
  test('the embedded store has every record that it acknowledged, and acknowledges none that it could not flush', async () => {
    const [disk, home] = [temporaryFolder(), temporaryFolder()];
    const threadScript = urlOf(onDisk(disk, 'dist/engine-thread.js'));
    const [path, crashes] = ['state/sexton/new', []];
    const stopRecording = recordFlushes(disk);
    const store = await open(join(home, path), {
      threadScript,
      create: true,
      onCrash: ({ message }) => crashes.push(message),
    }).finally(stopRecording);
    const expectToSurvive = async () => {
      const position = await store.append((log) => log.add(ELECTION));
      const survivor = await open(join(cutPower(disk, home, temporaryFolder()), path));
      expect(await replay(survivor)).toMatchObject({ records: position, chainIntact: true });
    };
    await expectToSurvive();

    // After a checkpoint the earlier records are in the tables alone, and the next goes into a new file of the WAL.
    const client = new pg.Client({ host: join(home, path, 'socket'), port: 5432, user: 'postgres' });
    await client.connect();
    for (const command of ['select pg_switch_wal()', 'checkpoint']) await client.query(command);
    await client.end();
    await expectToSurvive();

    failFlushes(disk);
    await expect(store.append((log) => log.add(ELECTION))).rejects.toThrow();
    expect(crashes).toEqual([expect.stringMatching(/has died: could not fsync file .*: I\/O error/)]);
  });

  test.runIf(IS_FULL)(
    'or a kill, at any stage of its first start, the embedded store starts again',
    async () => {
      const [disk, home, remains] = [temporaryFolder(), temporaryFolder(), temporaryFolder()];
      const script = join(temporaryFolder(), 'script.mjs');
      writeFileSync(
        script,
        `(await import('${urlOf('test/support/disk.mjs')}')).keepRemains(...${JSON.stringify([disk, home, remains])});
      await import('${urlOf('dist/engine-thread.js')}');`,
      );
      const stopRecording = recordFlushes(disk);
      await open(join(home, 'store'), { threadScript: urlOf(script), create: true }).finally(stopRecording);

      const stages = readdirSync(remains).map((name) => join(remains, name, 'store'));
      const found = stages.flatMap((stage) => readdirSync(stage));
      expect(found).toEqual(expect.arrayContaining(['pgdata.new', 'pgdata']));
      for (const stage of stages) {
        const store = await open(stage, { create: true });
        expect(await store.append((log) => log.add(ELECTION)), stage).toBe(1);
        await store.close();
      }
    },
  );

  test('an exported file is whole, and has its name', async () => {
    const [disk, home] = [temporaryFolder(), temporaryFolder()];
    const args = ['export', 'all.sexton', '--store', resolve('examples/incident/incident.sexton')];
    await runSexton(home, args, { script: onDisk(disk, 'dist/sexton.js') });
    const survivor = join(cutPower(disk, home, temporaryFolder()), 'all.sexton');
    expect(readFileSync(survivor).equals(readFileSync(join(home, 'all.sexton')))).toBe(true);
  });
});
