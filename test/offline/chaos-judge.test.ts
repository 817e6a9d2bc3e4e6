import { expect, test } from 'vitest';
import { judge, SEXTON_USER } from '../chaos/judge.ts';

const at = (second) => `2030-01-01T00:00:${String(second).padStart(2, '0')}.000000Z`;
const target = { uid: 'd', resourceVersion: '1' };
const event = (second, username, verb, name, more) => ({
  ...{
    stage: 'ResponseComplete',
    requestReceivedTimestamp: at(second),
    stageTimestamp: at(second),
    user: { username },
    verb,
    objectRef: { name },
  },
  ...{ responseStatus: { code: 200 }, ...more },
});

function faultsOf({ marks = {}, triggerGoneAt = 2, recordedAt = 3, isDeleted = true, shieldedAt = null }) {
  const annotations = { 'sexton.dev/trigger-name': 't', 'sexton.dev/trigger-uid': 't', ...marks };
  const downstream = { kind: 'ConfigMap', metadata: { name: 'd', annotations, ...target } };
  const dependent = { metadata: { ownerReferences: [target], annotations: { 'sexton.dev/keep': 'true' } } };
  const events = [
    ...(shieldedAt ? [event(shieldedAt, 'admin', 'create', 'x', { responseObject: dependent })] : []),
    event(1, 'admin', 'create', 'd', { responseObject: downstream }),
    event(triggerGoneAt, 'admin', 'delete', 't'),
    ...(isDeleted
      ? [event(20, SEXTON_USER, 'delete', 'd', { requestObject: { preconditions: target } })]
      : []),
  ];
  const final = {
    triggers: [],
    downstreams: isDeleted ? [] : [downstream],
    dependents: shieldedAt ? [dependent] : [],
  };
  const { faults } = judge(events.map((each) => JSON.stringify(each)).join('\n'), final, [
    { target, at: new Date(at(recordedAt)) },
  ]);
  return Object.keys(faults).filter((name) => faults[name].length > 0);
}

test.each([
  [{}, []],
  [{ triggerGoneAt: 25 }, ['wrong deletions']],
  [{ marks: { 'sexton.dev/keep': 'true' } }, ['wrong deletions']],
  [{ recordedAt: 25 }, ['requests without a record']],
  [{ isDeleted: false }, ['orphans left']],
  [{ shieldedAt: 6 }, ['wrong deletions']],
  [{ shieldedAt: 19 }, []],
  [{ shieldedAt: 6, isDeleted: false }, []],
])('the judge of the chaos run, given %j, finds %j', (story, faults) => {
  expect(faultsOf(story)).toEqual(faults);
});
