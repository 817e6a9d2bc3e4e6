import type { Snapshot } from '@sexton/engine';
import { uniqueBy } from '@sexton/model';
import { toItem } from '@sexton/queries';
import { isFinal, rowOf, type View } from '@sexton/state';
import type { BacktestRun } from './backtest-run.ts';
import type { BacktestState, SimulatedDeletion, TimedVerdict } from './backtest-state.ts';
import type { BacktestItem, BacktestReport } from './report.ts';

/** Sets what would have happened beside what did. */
export async function compare(
  snapshot: Snapshot,
  state: BacktestState,
  { latest }: BacktestRun,
): Promise<Pick<BacktestReport, 'items' | 'held' | 'pending' | 'spared'>> {
  const { tables, deletions, undone } = state;
  const uidOf = ({ verdict }: TimedVerdict): string => verdict.target.uid;
  const deleted = new Set(deletions.map(uidOf));
  const others = uniqueBy([...latest.values()], uidOf).filter((each) => !deleted.has(uidOf(each)));
  const held = others.filter(({ verdict }) => verdict.action === 'hold');
  const pending = others.filter(
    ({ verdict: { action, reason, target } }) =>
      action !== 'hold' &&
      reason !== 'trigger-unseen' &&
      rowOf(tables, 'objects', target.uid)?.goneAt === null,
  );
  const items = await snapshot.evaluate((view) => ({
    items: deletions.map((each) => itemOf(view, each, 'dry-run')),
    held: held.map((each) => itemOf(view, each, 'held')),
    pending: pending.map((each) => itemOf(view, each, 'pending')),
  }));
  const where = { uid: { in: [...undone.uids] } };
  const real = await snapshot.select('deletions', { where, orderBy: 'position' });
  return { ...items, spared: real.filter(({ uid }) => !state.hasTaken(uid)).map(toItem) };
}

function itemOf(
  real: View,
  simulated: TimedVerdict & Partial<SimulatedDeletion>,
  state: string,
): BacktestItem {
  const { verdict, at, position, referrerCount, changesAfter = { count: 0, lastAt: null } } = simulated;
  const { target, reason, detail, rule, radius } = verdict;
  const deletion = rowOf(real, 'deletions', target.uid);
  const hasGone = deletion && (isFinal(deletion.state) || deletion.state === 'terminating');
  const actual = hasGone
    ? { state: deletion.state, rule: deletion.rule, at: deletion.at }
    : { state: 'alive', rule: null, at: null };
  const item = toItem({ ...target, state, reason, detail, rule, at, position });
  return { ...item, blastRadius: radius, referrerCount, actual, changesAfter };
}
