import { decide } from '@sexton/controllers';
import { expect, test } from 'vitest';
import { Given } from '../../../test/support/given.ts';
import { closedGate } from '../src/gates/deletion-gate.ts';

const due = () => new Given().orphaned();
const gateOf = ({ view, now }, decider?) =>
  closedGate(view, decide(view, 'd', now, decider)[0], now, decider);

test.each([
  ['has just shown that its view is current', due().heartbeat(), undefined],
  ['did so 5 s ago', due().heartbeat().after(5), undefined],
  ['did so 6 s ago', due().heartbeat().after(6), 'watcher-behind'],
  ['is alive, with a view that is 6 s old', due().heartbeat(6), 'watcher-behind'],
  ['has come out of a stall, and has yet to catch up', due().heartbeat(null, true), 'watcher-behind'],
  [
    'has just been elected',
    due().heartbeat().record({ type: 'leader-elected', role: 'watcher' }),
    'watcher-behind',
  ],
  [
    'has not spoken for a kind that has since become live',
    due().heartbeat().kind('Pod').coverage('Pod', 'live'),
    'watcher-behind',
  ],
  ["has a clock that is far ahead of the worker's", due().after(20).heartbeat().after(-20), 'watcher-behind'],
])('an attempt, when the watcher %s', (_, given, reason) => {
  expect(gateOf(given)?.reason).toBe(reason);
  expect(gateOf(given, 1), 'the first decider did not ask').toBeNull();
});

test('the gate names the kind that is behind', () => {
  expect(gateOf(due().heartbeat(6)).detail).toBe('The watcher has yet to catch up with Pod.');
});

test('a list from before a stall is made again, however young it is', () => {
  const given = new Given().kind('Secret').after(1).orphaned();
  const lists = [{ kind: 'Secret', members: [], failure: null }];
  given.record({ type: 'listed', namespace: 'apps', startedAt: given.now, lists }).plan().heartbeat();
  expect(gateOf(given)).toBeNull();
  expect(gateOf(given.after(6).heartbeat(null, true).after(1).heartbeat()).reason).toBe('lists-stale');
});
