import type { OutputFlags, StoreFlags } from '../flags.ts';
import { counted, print } from '../text/output.ts';
import { progressLine } from '../text/progress-line.ts';
import { withStore } from '../wiring/open-store.ts';

export async function rebuild(flags: StoreFlags & OutputFlags): Promise<number> {
  const { position, hash, changed, prunedUpTo } = await withStore(flags, (store) =>
    store.rebuild(progressLine.show),
  );
  const [records, identical] = [position - (prunedUpTo ?? 0), changed.length === 0];
  print(flags, { records, prunedUpTo, headHash: hash, identical, changed }, () => [
    `Rebuilt the store's tables from ${prunedUpTo ? `the snapshot at record ${prunedUpTo} and ` : ''}${counted(records, 'record')}.`,
    identical
      ? 'They are identical to what was there.'
      : `These differed from the log, and now agree with it: ${changed.join(', ')}.`,
  ]);
  return 0;
}
