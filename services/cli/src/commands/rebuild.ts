import type { OutputFlags, StoreFlags } from '../flags.ts';
import { counted, print } from '../text/output.ts';
import { withStore } from '../wiring/open-store.ts';

export async function rebuild(flags: StoreFlags & OutputFlags): Promise<number> {
  const { position, hash, changed } = await withStore(flags, (store) => store.rebuild());
  print(flags, { records: position, headHash: hash, identical: changed.length === 0, changed }, () => [
    `Rebuilt the projections from ${counted(position, 'record')}.`,
    changed.length === 0
      ? 'They are identical to what was there.'
      : `These differed from the log, and now agree with it: ${changed.join(', ')}.`,
  ]);
  return 0;
}
