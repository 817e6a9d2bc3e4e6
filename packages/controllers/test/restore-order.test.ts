import { expect, test } from 'vitest';
import { wavesOf } from '../src/restore/order.ts';

const inWaves = (objects) => {
  const waves = [];
  for (const [uid, wave] of wavesOf(objects.map((each) => ({ after: [], uid: each.kind, ...each }))))
    waves[wave] = [...(waves[wave] ?? []), uid].sort();
  return waves;
};

test('containers come first, then configuration and storage, then workloads, and webhooks last', () => {
  const expected = [
    ['Namespace'],
    ['CustomResourceDefinition.apiextensions.k8s.io'],
    ['ConfigMap', 'PersistentVolume', 'ServiceAccount'],
    ['PersistentVolumeClaim', 'Secret', 'Service'],
    ['Deployment.apps', 'Endpoints'],
    ['ResourceQuota'],
    ['Widget.example.com'],
    ['MutatingWebhookConfiguration.admissionregistration.k8s.io'],
  ];
  expect(
    inWaves(
      expected
        .flat()
        .reverse()
        .map((kind) => ({ kind })),
    ),
  ).toEqual(expected);
});

test("within a stage, a teardown's waves come backwards, but a claim that went early still precedes its workload", () => {
  expect(
    inWaves([
      { kind: 'PersistentVolumeClaim', teardownWave: 0 },
      { kind: 'Deployment.apps', teardownWave: 1 },
      { kind: 'StatefulSet.apps', teardownWave: 2 },
    ]),
  ).toEqual([['PersistentVolumeClaim'], ['StatefulSet.apps'], ['Deployment.apps']]);
});

test('a dependent follows its owner into a later stage, and a cycle is broken', () => {
  expect(inWaves([{ kind: 'ConfigMap', after: ['Pod'] }, { kind: 'Pod' }])).toEqual([['Pod'], ['ConfigMap']]);
  expect(
    inWaves([
      { kind: 'ConfigMap', after: ['LimitRange'] },
      { kind: 'LimitRange', after: ['ConfigMap'] },
    ]),
  ).toHaveLength(2);
});

test('a chain of owners may be longer than the stack is deep', () => {
  const chain = Array.from({ length: 20_000 }, (_, index) => ({
    kind: 'ConfigMap',
    uid: `${index}`,
    after: [`${index + 1}`],
  }));
  expect(wavesOf(chain).get('0')).toBe(19_999);
});
