import { createReadStream, createWriteStream, mkdtempSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { checkExportFile, openExportFile, removeOnExit } from '@sexton/host';
import { BrokenLog, brokenLogIn, checkedLog } from '@sexton/log';
import { sameJson } from '@sexton/model';
import type { OutputFlags, StoreFlags } from '../flags.ts';
import { locateStore } from '../settings/store-location.ts';
import { print } from '../text/output.ts';
import { progressLine } from '../text/progress-line.ts';
import { openStore } from '../wiring/open-store.ts';

export async function importLog(flags: StoreFlags & OutputFlags, path: string): Promise<number> {
  const location = await locateStore(flags);
  // The file is read twice, so that a bad one is rejected before a store is created for it.
  const isPiped = path === '-' || statSync(path, { throwIfNoEntry: false })?.isFIFO();
  const [file, name] = [isPiped ? await copyToTempFile(path) : path, path === '-' ? '<stdin>' : path];
  const { damage } = await checkExportFile(file, name, progressLine.show);
  if (damage !== null) throw brokenLogIn(name, damage);
  const { header, chunks } = await openExportFile(file, name, 'Importing', progressLine.show);
  const { head } = header;
  const store = await openStore(location, 'create');
  try {
    const changed = !sameJson(await store.head(), head);
    if (changed) {
      await store.load(head, chunks, progressLine.show).catch((error: unknown) => {
        throw error instanceof BrokenLog ? brokenLogIn(name, error.damage) : error;
      });
    } else {
      // The import may be an attempt to repair the store. An equal head does not prove that its log is intact.
      for await (const _ of checkedLog(store, head, progressLine.show));
    }
    print(flags, { changed, position: head.position, headHash: head.hash }, () => [
      changed ? `Imported the log up to record ${head.position}.` : 'The store has this very log already.',
      `Its last record and hash are ${head.position}:${head.hash}.`,
    ]);
    return 0;
  } finally {
    await store.close();
  }
}

async function copyToTempFile(path: string): Promise<string> {
  const folder = mkdtempSync(join(tmpdir(), 'sexton-'));
  removeOnExit(folder);
  await pipeline(
    path === '-' ? process.stdin : createReadStream(path),
    createWriteStream(join(folder, 'import')),
  );
  return join(folder, 'import');
}
