import { readFileSync, writeFileSync } from 'node:fs';
import { instant, pagesOf, type Store, type StoreReader } from '@sexton/core';
import { MemoryDatabase, MemoryStore } from '@sexton/store';
import { z } from 'zod';
import { systemClock, thisProcess } from '../wiring/runtime.ts';

const storedRecord = z.object({
  position: z.int(),
  at: instant,
  version: z.int(),
  type: z.string(),
  subject: z.string().nullable(),
  build: z.string(),
  process: z.string(),
  data: z.unknown(),
  body: z.string().nullable(),
  hash: z.string(),
});

/** The log of a real run of the demo, a record to a line, as `sexton demo --record` writes it. */
export async function openRecording(): Promise<Store> {
  const lines = readFileSync(new URL('../examples/demo-recording.jsonl', import.meta.url), 'utf8')
    .trim()
    .split('\n');
  const database = new MemoryDatabase();
  for (const line of lines) {
    const record = storedRecord.parse(JSON.parse(line));
    database.log.push(record);
    database.head = { position: record.position, hash: record.hash };
  }
  const store = new MemoryStore(thisProcess(), systemClock, database);
  await store.rebuild();
  return store;
}

export async function saveRecording(store: StoreReader, file: string): Promise<void> {
  let text = '';
  for await (const page of pagesOf(store, { withBodies: true }))
    text += page.map((record) => `${JSON.stringify(record)}\n`).join('');
  writeFileSync(file, text);
}
