import { createReadStream, createWriteStream, mkdtempSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { BrokenLog, damagedExport, sameJson } from '@sexton/core';
import type { OutputFlags, StoreFlags } from '../flags.ts';
import { print } from '../text/output.ts';
import { progressLine } from '../text/progress-line.ts';
import { checkExportFile, openExportFile } from '../wiring/export-file.ts';
import { locateStore, openStore } from '../wiring/open-store.ts';
import { removeOnExit } from '../wiring/runtime.ts';

export async function importLog(flags: StoreFlags & OutputFlags, path: string): Promise<number> {
  const location = await locateStore(flags);
  // The file is read twice, so that a bad one is found out before so much as an empty store is set up.
  const isPiped = path === '-' || statSync(path, { throwIfNoEntry: false })?.isFIFO();
  const [file, name] = [isPiped ? await spooled(path) : path, path === '-' ? '<stdin>' : path];
  await checkExportFile(file, name);
  const {
    header: { head },
    shipments,
  } = await openExportFile(file, name, 'Importing');
  const store = await openStore(location, 'founder');
  try {
    const changed = !sameJson(await store.head(), head);
    if (changed) await store.load(head, shipments, progressLine.show);
    print(flags, { changed, position: head.position, headHash: head.hash }, () => [
      changed ? `Imported the log up to record ${head.position}.` : 'The store has this very log already.',
      `Its head is ${head.position}:${head.hash}.`,
    ]);
    return 0;
  } catch (error) {
    throw error instanceof BrokenLog ? damagedExport(name, error.damage) : error;
  } finally {
    await store.close();
  }
}

async function spooled(path: string): Promise<string> {
  const folder = mkdtempSync(join(tmpdir(), 'sexton-'));
  removeOnExit(folder);
  await pipeline(
    path === '-' ? process.stdin : createReadStream(path),
    createWriteStream(join(folder, 'import')),
  );
  return join(folder, 'import');
}
