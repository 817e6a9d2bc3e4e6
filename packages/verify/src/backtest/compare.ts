import type { Snapshot } from '@sexton/engine';
import type { Verdict } from '@sexton/model';
import { toItem } from '@sexton/queries';
import { isFinal, rowOf } from '@sexton/state';
import type { BacktestRun } from './backtest-run.ts';
import type { BacktestState, Victim } from './backtest-state.ts';
import type { BacktestItem, BacktestReport } from './report.ts';

/** Sets what would have happened beside what did. */
export async function compare(
  snapshot: Snapshot,
  shadow: BacktestState,
  { standing }: BacktestRun,
): Promise<Pick<BacktestReport, 'items' | 'held' | 'pending' | 'spared'>> {
  const deleted = new Set(shadow.victims.map(({ verdict }) => verdict.target.uid));
  const others = [
    ...new Map([...standing.values()].map((each) => [each.verdict.target.uid, each])).values(),
  ].filter(({ verdict }) => !deleted.has(verdict.target.uid));
  const isLiving = ({ target }: Verdict): boolean =>
    rowOf(shadow.tables, 'objects', target.uid)?.goneAt === null;
  const itemsOf = (
    found: readonly (Omit<Victim, 'changesAfter'> & Partial<Victim>)[],
    state: string,
  ): Promise<BacktestItem[]> =>
    snapshot.evaluate((view) =>
      found.map(
        ({
          verdict: { target, reason, detail, rule, radius },
          at,
          position,
          changesAfter = { count: 0, lastAt: null },
        }) => {
          const deletion = rowOf(view, 'deletions', target.uid);
          const hasGone = deletion && (isFinal(deletion.state) || deletion.state === 'terminating');
          const actual = hasGone
            ? { state: deletion.state, rule: deletion.rule, at: deletion.at }
            : { state: 'alive', rule: null, at: null };
          return {
            ...toItem({ ...target, state, reason, detail, rule, at, position }),
            blastRadius: radius,
            actual,
            changesAfter,
          };
        },
      ),
    );
  const where = { uid: { in: [...shadow.reprieves.uids] } };
  return {
    items: await itemsOf(shadow.victims, 'dry-run'),
    held: await itemsOf(
      others.filter(({ verdict }) => verdict.action === 'hold'),
      'held',
    ),
    pending: await itemsOf(
      others.filter(
        ({ verdict }) =>
          verdict.action !== 'hold' && verdict.reason !== 'trigger-unseen' && isLiving(verdict),
      ),
      'pending',
    ),
    spared: (await snapshot.select('deletions', { where, orderBy: 'position' }))
      .filter(({ uid }) => !shadow.hasTaken(uid))
      .map(toItem),
  };
}
