import { CONTROLLERS } from '@sexton/controllers';
import { plus } from '@sexton/model';
import { expect, test } from 'vitest';
import { Given, TRIGGER } from '../../../test/support/given.ts';
import { Deferrals } from '../src/planning/deferrals.ts';

const given = new Given().trigger().downstream().gone();
const [confirming] = given.due('d');

/** For each uid, a wait for a read of the trigger of that name. */
const waitsOf = (...uids) =>
  new Map(uids.map((uid) => [uid, [{ ...confirming, link: { trigger: { ...TRIGGER, name: uid } } }]]));

function deferring(rateLimiter = { burst: 1, isSlowedDown: false }) {
  const deferrals = new Deferrals(CONTROLLERS, rateLimiter);
  return (due, atMs = 0, couldSettle = true) => [
    ...deferrals.choose(due, couldSettle, plus(given.now, atMs)).uids,
  ];
}

test('a wait is recorded if the read has not ended it by the next step', () => {
  const choose = deferring();
  expect([choose(waitsOf('a')), choose(waitsOf('a'))]).toEqual([['a'], []]);
});

test('no more are deferred than the rate limit lets be read soon, and none while the server asks for a pause', () => {
  expect(deferring()(waitsOf(...'abcdefg'))).toEqual([...'abcde']);
  expect(deferring({ burst: 1, isSlowedDown: true })(waitsOf('a'))).toEqual([]);
});

test('a steady stream of new waits lets a step settle twice a second, unless there is a backlog anyway', () => {
  const choose = deferring();
  const steps = [
    ['a', 0],
    ['b', 400],
    ['c', 600, false],
    ['d', 700],
    ['e', 800],
  ];
  expect(steps.flatMap(([uid, ...when]) => choose(waitsOf(uid), ...when))).toEqual([...'abce']);
});
