import { areNews, listLive, type PlannerContext, recordLists } from '@sexton/engine';
import { type ListScope, listsFor } from '@sexton/guards';
import { elapsedMs } from '@sexton/model';
import type { AwaitingVerdicts } from './awaiting-verdicts.ts';

/** No watch would tell of a change in a kind that is only listed, so what holds an object is listed again. */
const RELIST_HELD_MS = 10_000;

/** Makes the live lists that blast radii wait for: one for each kind and namespace, however many need it. */
export async function runLister(
  context: PlannerContext,
  awaiting: AwaitingVerdicts,
  signal: AbortSignal,
): Promise<void> {
  const { store, term, clock } = context;
  const scopesOf = (action: 'wait' | 'hold'): Promise<ListScope[]> =>
    store.read(async (snapshot) => {
      const [rows, now] = [await awaiting.rows(snapshot, action), clock.now()];
      if (action === 'wait' && rows.length === 0) awaiting.idleBackoff.foundNothing();
      return snapshot.evaluate((view) =>
        rows
          .flatMap((row) => awaiting.stillAwaiting(view, row, now) ?? [])
          .flatMap((verdict) => listsFor(view, verdict)),
      );
    });

  for (let relistedAt = clock.now(); !signal.aborted; await awaiting.wait(signal)) {
    const awaited = awaiting.idleBackoff.isPollDue() ? await scopesOf('wait') : [];
    for await (const lists of listLive(context, awaited, signal))
      await term.append((log) => recordLists(log, lists));
    if (awaited.length > 0) awaiting.notify();

    if (elapsedMs(relistedAt, clock.now()) < RELIST_HELD_MS) continue;
    for await (const lists of listLive(context, await scopesOf('hold'), signal))
      await term.append((log) => areNews(log.view, lists) && recordLists(log, lists));
    relistedAt = clock.now();
  }
}
