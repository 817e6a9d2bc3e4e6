import { decide } from '@sexton/controllers';
import { MARKS } from '@sexton/model';
import { expect, test } from 'vitest';
import { Given } from '../../../test/support/given.ts';
import { closedGate } from '../src/gates/deletion-gate.ts';

const [DELETE, HELD] = ['delete trigger-gone', 'hold budget'];
const budgeted = (spec = {}) => new Given({ budget: { max: 2, per: '10m' }, ...spec }).trigger().gone();

/** Orphans arrive, and the planner decides until it has nothing to add. */
function wave(given, uids, annotations = {}) {
  for (const uid of uids) given.downstream(annotations, { uid, name: uid });
  return given.read().plan().plan();
}
const verdicts = (given, uids) => [...uids].map((uid) => given.verdictOn(uid));
const gateOf = (given, uid) => {
  const { view, now } = given.heartbeat();
  return closedGate(view, decide(view, uid, now)[0], now)?.reason;
};

test('a wave that fits the budget goes, and one that does not is held whole', () => {
  expect(verdicts(wave(budgeted(), 'ab'), 'ab')).toEqual([DELETE, DELETE]);
  expect(verdicts(wave(budgeted(), 'abc'), 'abc')).toEqual([HELD, HELD, HELD]);
});

test('what is in grace counts, and what is kept or only a dry run does not', () => {
  expect(verdicts(wave(budgeted({ grace: '1h' }), 'abc'), 'a')).toEqual([HELD]);
  expect(verdicts(wave(wave(budgeted(), 'kl', { [MARKS.keep]: 'true' }), 'ab'), 'a')).toEqual([DELETE]);
  expect(verdicts(wave(budgeted({ mode: 'DryRun' }), 'abc'), 'a')).toEqual(['dry-run trigger-gone']);
});

test('what was attempted counts for a whole window, and goes on when the rule trips', () => {
  const spent = () => wave(budgeted(), 'ab').attempt('a').after(300).attempt('b');
  expect(verdicts(wave(spent().after(299), 'c'), 'abc')).toEqual([DELETE, DELETE, HELD]);
  expect(verdicts(wave(spent().after(300), 'c'), 'c')).toEqual([DELETE]);
  expect(verdicts(wave(spent().after(300), 'ce'), 'ce')).toEqual([HELD, HELD]);
});

test('what goes by another hand gives its place back', () => {
  expect(verdicts(wave(wave(budgeted(), 'ab').gone('a'), 'c'), 'bc')).toEqual([DELETE, DELETE]);
});

test('time does not reset a trip, and nor does the wave shrinking', () => {
  const given = wave(budgeted(), 'abc').gone('a').gone('b').after(86_400);
  expect(verdicts(wave(given, 'e'), 'ce')).toEqual([HELD, HELD]);
});

test('an approval releases what it names, and nothing that came after it was shown', () => {
  const given = wave(wave(budgeted(), 'abc'), 'l')
    .approve([...'abc'], ['r'])
    .plan();
  expect(verdicts(given, 'abcl')).toEqual([DELETE, DELETE, DELETE, HELD]);
  expect(verdicts(wave(given.attempt('a'), 'mn'), 'mn')).toEqual([DELETE, DELETE]);
  expect(verdicts(wave(given, 'o'), 'bmo')).toEqual([DELETE, HELD, HELD]);
});

test('an approval of a few leaves the rule tripped', () => {
  expect(verdicts(wave(wave(budgeted(), 'abc').approve(['a']), 'e'), 'abe')).toEqual([DELETE, HELD, HELD]);
});

test('a new version of the rule counts again', () => {
  const edited = (max) =>
    wave(budgeted(), 'abc')
      .rule({ budget: { max, per: '10m' } })
      .read()
      .plan()
      .plan();
  expect([edited(3).verdictOn('a'), edited(2).verdictOn('a')]).toEqual([DELETE, HELD]);
});

test('no attempt starts while triggers that could trip the rule are still being looked for', () => {
  const given = wave(budgeted(), 'a');
  const unseen = { [MARKS.triggerName]: 'other', [MARKS.triggerUid]: 'u' };
  expect(gateOf(wave(given, 'b', unseen), 'a')).toBe(undefined);
  expect(gateOf(wave(given, 'c', unseen), 'a')).toBe('counting');
});

test('no attempt starts while the planner is part of the way through a wave', () => {
  const given = budgeted().record({ type: 'leader-elected', role: 'planner' });
  const step = (settled) =>
    given.record({ type: 'step', decider: 1, basis: given.position, time: given.now, decisions: 0, settled });
  expect(gateOf(wave(step(false), 'a'), 'a')).toBe('counting');
  expect(gateOf(step(true), 'a')).toBe(undefined);
});
