import { statSync } from 'node:fs';
import { BrokenLog, damagedExport, sameJson } from '@sexton/core';
import type { OutputFlags, StoreFlags } from '../flags.ts';
import { print } from '../text/output.ts';
import { checkExportFile, openExportFile } from '../wiring/export-file.ts';
import { locateStore, openStore } from '../wiring/open-store.ts';

export async function importLog(flags: StoreFlags & OutputFlags, path: string): Promise<number> {
  const location = await locateStore(flags);
  // A pipe can be read only once. A bad file is found out before so much as an empty store is set up.
  if (statSync(path, { throwIfNoEntry: false })?.isFile()) await checkExportFile(path);
  const {
    name,
    header: { head },
    shipments,
  } = await openExportFile(path);
  const store = await openStore(location, 'founder');
  try {
    const changed = !sameJson(await store.head(), head);
    if (changed) await store.load(head, shipments);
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
