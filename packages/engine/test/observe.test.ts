import { toObservation } from '@sexton/model';
import { objectNamed } from '@sexton/state';
import { expect, test } from 'vitest';
import { GivenStore } from '../../../test/support/given-store.ts';
import { observe } from '../src/reads/observe.ts';

const version = (uid, resourceVersion, creationTimestamp = '2030-01-01T00:00:00Z') =>
  toObservation(
    { kind: 'ConfigMap', version: 'v1', namespaced: true },
    { metadata: { namespace: 'apps', name: 'x', uid, resourceVersion, creationTimestamp } },
    [],
  );

test.each([
  ['in order', ['earlier', '10'], ['later', '20']],
  ['out of order', ['later', '20'], ['earlier', '10']],
  ['across a restore of etcd', ['earlier', '20'], ['later', '10', '2030-01-02T00:00:00Z']],
])('a name belongs to its latest object, if they are seen %s', async (_name, ...seen) => {
  const { store } = await new GivenStore().save();
  const named = await store.append((log) => {
    for (const each of seen) observe(log, version(...each));
    return objectNamed(log.view, { kind: 'ConfigMap', namespace: 'apps', name: 'x' });
  });
  expect(named.uid).toBe('later');
});
