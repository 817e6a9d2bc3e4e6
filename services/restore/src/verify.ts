import { type Lookup, restoreOf } from '@sexton/controllers';
import { addressOf, type BackoffPolicy, backoffMs, dig, type Instant, type JsonObject } from '@sexton/model';
import { type Entry, end, isBack, uidOf } from './entry.ts';
import { consultedBy, lookUp } from './lookup.ts';
import type { Run } from './writes.ts';

const POLL: BackoffPolicy = { firstMs: 100, capMs: 1000 };

/** Reads the objects until each is usable or the time is up, and marks those that are not. */
export async function verify(
  run: Run,
  entries: readonly Entry[],
  { until, onWait }: { readonly until: Instant; onWait?: ((waiting: readonly Entry[]) => void) | undefined },
): Promise<void> {
  const { clock, random } = run.executor.ports;
  const failed = new Set(
    [...run.entries.values()].filter(({ outcome }) => outcome === 'failed').map(addressOf),
  );
  let waiting = entries.filter(isBack);
  for (let polls = 1; waiting.length > 0; polls += 1) {
    const find = await lookUp(run, [...waiting, ...waiting.flatMap(consultedBy)]);
    const isOver = clock.now() >= until || run.signal.aborted;
    waiting = waiting.filter((entry) => {
      const found = find(entry);
      if (found === 'absent' || (found !== 'unknown' && isGoing(found, entry))) {
        delete entry.live;
        end(entry, 'failed', 'It was created, and something deleted it again at once.');
        return false;
      }
      if (found !== 'unknown') entry.live = found;
      const obstacle = obstacleTo(entry, find);
      // What this restore has failed to bring back will not turn up by itself.
      const isFinal = isOver || consultedBy(entry).some((name) => failed.has(addressOf(name)));
      if (obstacle && isFinal) end(entry, 'unusable', obstacle);
      return obstacle && !isFinal;
    });
    if (waiting.length === 0) return;
    onWait?.(waiting);
    await clock.sleep(backoffMs(POLL, polls, random()), run.signal);
  }
}

function isGoing(found: JsonObject, { live }: Entry): boolean {
  return uidOf(found) !== uidOf(live) || dig(found, 'metadata', 'deletionTimestamp') !== undefined;
}

function obstacleTo(entry: Entry, find: Lookup): string | undefined {
  return entry.live && restoreOf(entry.kind).obstacle?.(entry.live, entry, find);
}
