import { systemClock, thisUser } from '@sexton/host';
import { Problem, plus } from '@sexton/model';
import { parseTime } from '@sexton/queries';
import { chooseCut, NO_PRUNING, type Pruning, prune } from '@sexton/retention';
import type { OutputFlags, StoreFlags } from '../flags.ts';
import { confirm } from '../text/confirm.ts';
import { counted, type Lines, print } from '../text/output.ts';
import { progressLine } from '../text/progress-line.ts';
import { withStore } from '../wiring/open-store.ts';

interface PruneFlags extends StoreFlags, OutputFlags {
  readonly before: string;
  readonly yes?: boolean;
}

export function pruneLog(flags: PruneFlags): Promise<number> {
  const before = parseTime(flags.before, systemClock.now());
  // One day allows for a wrong time zone. More is probably a wrong year, and would drop the whole log.
  if (before > plus(systemClock.now(), 86_400_000))
    throw new Problem('input', `${before} is in the future. To prune all that can be, give --before 0s.`);
  return withStore(flags, async (store) => {
    const cut = flags.yes ? null : await store.read((snapshot) => chooseCut(snapshot, before));
    if (cut && !(await confirm(`Drop the history up to ${cut.at} (record ${cut.position}) for good?`))) {
      print(flags, NO_PRUNING, () => ['Nothing was pruned.']);
      return 1;
    }
    const by = { username: thisUser(), via: 'store' } as const;
    const pruning =
      cut || flags.yes
        ? await prune(store, systemClock, cut?.at ?? before, by, progressLine.show)
        : NO_PRUNING;
    print(flags, pruning, (answer) => render(answer, before));
    return 0;
  });
}

function render({ cut, dropped, kept, forgotten }: Pruning, before: string): Lines {
  if (!cut) return [`There is nothing to prune up to ${before}.`];
  return [
    `Pruned the log up to ${cut.at} (record ${cut.position}).`,
    `Dropped ${counted(dropped, 'record')}, and forgot ${counted(forgotten, 'deleted object')}. Kept ${counted(kept, 'earlier record')} that later ones still need.`,
  ];
}
