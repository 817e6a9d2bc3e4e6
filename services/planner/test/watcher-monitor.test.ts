import { termLeaseOf } from '@sexton/engine';
import { rowOf } from '@sexton/state';
import { expect, test } from 'vitest';
import { entriesIn } from '../../../test/support/given-executor.ts';
import { GivenStore } from '../../../test/support/given-store.ts';
import { WatcherMonitor } from '../src/watcher-monitor.ts';
import { planning } from './planning.ts';

test.each([
  ['still has no lease', () => {}, [{ role: 'watcher' }]],
  [
    'has taken its lease',
    ({ store, view }) => store.lease(termLeaseOf(rowOf(view, 'leaders', 'watcher').term)),
    [],
  ],
  ['has been succeeded', (given) => given.record({ type: 'leader-elected', role: 'watcher' }).save(), []],
  ['has resigned', (given) => given.record({ type: 'leader-resigned', role: 'watcher' }).save(), []],
])(
  'a watcher is lost only if two checks find it without its lease: at the second it %s',
  async (_name, happen, lost) => {
    const given = new GivenStore();
    const { store, context } = await planning(given);
    const monitor = new WatcherMonitor(context);
    await monitor.check();
    expect(await entriesIn(store, 'leader-lost')).toEqual([]);
    await happen(given);
    await monitor.check();
    await monitor.check();
    expect(await entriesIn(store, 'leader-lost')).toEqual(lost);
  },
);
