import { cpSync, mkdtempSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { systemClock } from '@sexton/host';
import { InProcessQueue } from '@sexton/queue';
import pg from 'pg';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { openEmbeddedStore } from '../../packages/store/src/embedded/open-embedded.ts';
import { openPglite } from '../../packages/store/src/embedded/open-pglite.ts';
import { simpleQuery } from '../../packages/store/src/embedded/wire.ts';
import { MemoryStore } from '../../packages/store/src/memory/memory-store.ts';
import { queueConformance } from '../support/queue-conformance.ts';
import { temporaryFolder } from '../support/scene.ts';
import { storeConformance } from '../support/store-conformance.ts';

const threadScript = pathToFileURL(resolve('dist/engine-thread.js'));
const ELECTION = { type: 'leader-elected', role: 'watcher' };

function open(dir, options = {}) {
  return openEmbeddedStore(dir, {
    threadScript,
    writer: { build: 'test', process: 'test' },
    clock: systemClock,
    create: true,
    isService: true,
    onCrash: console.error,
    ...options,
  });
}

async function openForTest(dir, options?) {
  const store = await open(dir, options);
  onTestFinished(() => store.close());
  return store;
}

describe('the in-process queue', () => queueConformance(() => new InProcessQueue()));
describe('the memory store', () => storeConformance(({ writer, clock }) => new MemoryStore(writer, clock)));

describe('the embedded store', () => {
  // The tests start from copies of one store, which is quicker than making its tables for each.
  const template = mkdtempSync(join(tmpdir(), 'sexton-test-'));
  beforeAll(async () => (await open(template)).close());
  afterAll(() => rmSync(template, { recursive: true }));
  const copyOfTemplate = (name = 'store') => {
    const dir = join(temporaryFolder(), name);
    cpSync(template, dir, { recursive: true });
    return dir;
  };

  storeConformance((options) => openForTest(copyOfTemplate(), options));

  test('in a folder of any length it admits guests but no second service, and opens again when its holder has left', async () => {
    const dir = copyOfTemplate('long '.repeat(30));
    const holder = await open(dir);
    await holder.append((log) => log.add(ELECTION));
    await expect(open(dir)).rejects.toThrow('Another "sexton run" is using');
    const guest = await open(dir, { create: false, isService: false });
    expect(await guest.head()).toEqual(await holder.head());
    expect(statSync(join(dir, 'socket')).mode & 0o077).toBe(0);

    for (const store of [guest, holder]) await store.close();
    expect((await (await openForTest(dir, { create: false, isService: false })).head()).position).toBe(1);
  });

  test('two new stores have different ids, though they start from the same files', async () => {
    const other = await openForTest(temporaryFolder());
    expect(other.id).not.toBe((await openForTest(copyOfTemplate())).id);
  });

  test('the engine keeps nothing of the replies that it has given', async () => {
    setFlagsFromString('--expose-gc');
    const heapBytes = () => {
      runInNewContext('gc()');
      return process.memoryUsage().heapUsed;
    };
    const engine = await openPglite(join(copyOfTemplate(), 'pgdata'), expect.unreachable);
    onTestFinished(() => engine.close());
    const before = heapBytes();
    const reply = await engine.exchange(
      simpleQuery("select repeat('x', 1000) from generate_series(1, 30000)"),
    );
    expect(reply.length).toBeGreaterThan(30e6);
    expect(heapBytes() - before).toBeLessThan(10e6);
  });

  test('an engine that dies is reported, with its cause', async () => {
    const dying =
      "import { parentPort as port } from 'node:worker_threads'; port.on('message', () => { throw new Error('out of memory'); }); port.postMessage(new Uint8Array());";
    const crashes = [];
    const options = {
      threadScript: new URL(`data:text/javascript,${dying}`),
      onCrash: ({ message }) => crashes.push(message),
    };
    await expect(open(temporaryFolder(), options)).rejects.toThrow();
    expect(crashes).toEqual([expect.stringContaining('has died: out of memory')]);
  });

  test('an ordinary client can query it, cannot change the log, and leaves nothing behind if it vanishes', async () => {
    const dir = copyOfTemplate();
    const store = await openForTest(dir);
    await store.append((log) => log.add(ELECTION));
    const client = new pg.Client({ host: join(dir, 'socket'), port: 5432, user: 'postgres' });
    await client.connect();
    await expect(client.query('delete from records')).rejects.toThrow('append-only');
    expect((await client.query('select type from records where position = $1', [1])).rows).toEqual([
      { type: 'leader-elected' },
    ]);
    await expect(client.query('copy cursors from stdin')).rejects.toThrow('does not take COPY');
    await client.query("set search_path = ''");
    expect(await store.head()).toMatchObject({ position: 1 });
    await client.query('begin; update log_head set position = 99');
    await client.end();
    expect(await store.append((log) => log.add(ELECTION))).toBe(2);
  });
});
