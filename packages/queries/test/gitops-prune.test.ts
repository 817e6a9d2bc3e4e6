import { expect, test } from 'vitest';
import { GivenStore } from '../../../test/support/given-store.ts';
import { explain } from '../src/why/why.ts';

/** A tool's state goes through some versions, and the ConfigMap is deleted where the list says so. */
async function mechanismAfter(kind, marks, steps) {
  const given = new GivenStore().see('ConfigMap', { namespace: 'apps', name: 'web', uid: 'web', ...marks });
  for (const step of steps) {
    const { metadata, ...rest } = step;
    if (step === 'deleted') given.after(1).removed('web');
    else given.after(1).see(kind, { namespace: 'gitops', name: 'shop', uid: 'state', ...metadata }, rest);
  }
  return (await explain((await given.save()).store, given.time, { object: 'web' })).mechanism;
}

const LEAVING = { deletionTimestamp: '2030-01-01T00:00:01Z' };

const flux = (ids, isReconciling, prune = true) => ({
  spec: { prune },
  status: {
    inventory: { entries: ids.map((id) => ({ id, v: 'v1' })) },
    conditions: isReconciling ? [{ type: 'Reconciling', status: 'True' }] : [],
  },
});
const WEB = ['apps_web__ConfigMap'];

test.each([
  ['drops it from the inventory', [flux(WEB, true), 'deleted', flux([], false)], 'gitops-prune'],
  ['is deleted', [{ ...flux(WEB, false), metadata: LEAVING }, 'deleted'], 'gitops-prune'],
  ['still lists it afterwards', [flux(WEB, true), 'deleted', flux(WEB, false), flux([], false)], null],
  ['was idle, and dropped it later', [flux(WEB, false), 'deleted', flux(WEB, true), flux([], false)], null],
  ['does not prune', [flux(WEB, true, false), 'deleted', flux([], false, false)], null],
])('a Flux Kustomization that %s', async (_, steps, expected) => {
  const labels = {
    'kustomize.toolkit.fluxcd.io/name': 'shop',
    'kustomize.toolkit.fluxcd.io/namespace': 'gitops',
  };
  expect(await mechanismAfter('Kustomization.kustomize.toolkit.fluxcd.io', { labels }, steps)).toBe(expected);
});

const RESOURCE = { kind: 'ConfigMap', namespace: 'apps', name: 'web' };
const argo = (phase, status?, startedAt = 'first') => ({
  status: {
    resources: [RESOURCE],
    operationState: { phase, startedAt, syncResult: { resources: status ? [{ ...RESOURCE, status }] : [] } },
  },
});
const CASCADING = { ...LEAVING, finalizers: ['resources-finalizer.argocd.argoproj.io'] };

test.each([
  ['reports it pruned', [argo('Running'), 'deleted', argo('Succeeded', 'Pruned')], 'gitops-prune'],
  [
    'is deleted with its resources',
    [{ ...argo('Succeeded'), metadata: CASCADING }, 'deleted'],
    'gitops-prune',
  ],
  ['is deleted without them', [{ ...argo('Succeeded'), metadata: LEAVING }, 'deleted'], null],
  ['skipped pruning it', [argo('Running'), 'deleted', argo('Succeeded', 'PruneSkipped')], null],
  [
    'pruned that name in another sync',
    [argo('Running'), 'deleted', argo('Succeeded', 'Pruned', 'second')],
    null,
  ],
  [
    'had pruned that name before',
    [argo('Succeeded', 'Pruned'), 'deleted', argo('Succeeded', 'Pruned')],
    null,
  ],
])('an Argo CD application that %s', async (_, steps, expected) => {
  const annotations = { 'argocd.argoproj.io/tracking-id': 'shop:/ConfigMap:apps/web' };
  expect(await mechanismAfter('Application.argoproj.io', { annotations }, steps)).toBe(expected);
});
