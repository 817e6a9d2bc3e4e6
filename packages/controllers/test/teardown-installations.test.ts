import { installationsOf } from '@sexton/model';
import { expect, test } from 'vitest';
import { ownInstallations } from '../src/teardown/own-installations.ts';

const TRACKING = 'argocd.argoproj.io/tracking-id';

test.each([
  [
    { annotations: { 'meta.helm.sh/release-name': 'web', 'meta.helm.sh/release-namespace': 'shop' } },
    ['helm:shop/web'],
  ],
  [
    { annotations: { [TRACKING]: 'web:rbac.authorization.k8s.io/ClusterRole:shop/system:web' } },
    ['argocd:web'],
  ],
  [{ annotations: { [TRACKING]: 'web:apps/Deployment:shop/copied-from' } }, []],
  [{ labels: { 'argocd.argoproj.io/instance': 'web' } }, ['argocd:web']],
  [
    {
      labels: { 'kustomize.toolkit.fluxcd.io/name': 'apps', 'kustomize.toolkit.fluxcd.io/namespace': 'flux' },
    },
    ['flux:flux/apps'],
  ],
  [
    { labels: { 'helm.toolkit.fluxcd.io/name': 'web', 'helm.toolkit.fluxcd.io/namespace': 'flux' } },
    ['flux-helm:flux/web'],
  ],
  [{ labels: { 'kapp.k14s.io/app': '16078' } }, ['kapp:16078']],
  [{ labels: { 'applyset.kubernetes.io/part-of': 'applyset-x-v1' } }, ['applyset:applyset-x-v1']],
  [{ labels: { 'app.kubernetes.io/instance': 'web' } }, ['instance:web']],
])('%j is part of %j', (metadata, expected) => {
  expect(installationsOf({ kind: 'ClusterRole', metadata: { name: 'system:web', ...metadata } })).toEqual(
    expected,
  );
});

const CHART = { stated: ['instance:web'], isFromChart: true };

/** `live` has each object's installation, or a dash for none. All are in the namespace shop, which -n names. */
test.each([
  ['the one that has most of the input', {}, 'kapp:1 kapp:1 kapp:2', 'kapp:1'],
  ['none, if the input was applied with kubectl', {}, '- - helm:shop/other', ''],
  ['not one that has half', {}, '- argocd:other', ''],
  ['not one that has all that a first run left', {}, '- - - flux:flux/other', ''],
  ['the one that its manifests name', { stated: ['kapp:1'] }, 'kapp:2 kapp:2', 'kapp:1'],
  ["its chart's release, however little is left", CHART, '- - helm:shop/web', 'helm:shop/web'],
  ['not another release, however much it has', CHART, 'helm:shop/other helm:shop/other', ''],
  ['not a namesake in another namespace', { ...CHART, namespace: '' }, 'helm:bank/web', ''],
  [
    'a release whose chart spells its instance otherwise',
    { ...CHART, stated: ['instance:web-shop'] },
    'helm:shop/web',
    'helm:shop/web',
  ],
  ['a release that is stored outside the namespace that it fills', CHART, 'helm:ops/web', 'helm:ops/web'],
  ['the application that rendered the chart', CHART, '- argocd:web argocd:other', 'argocd:web'],
])("the input's installation is %s", (_name, input, live, expected) => {
  const members = live.split(' ').map((each) => ({
    namespace: 'shop',
    stated: [],
    isFromChart: false,
    belongsTo: each === '-' ? [] : [each],
    ...input,
  }));
  const own = ownInstallations(members, { name: 'shop', isExplicit: true });
  expect(own.filter((each) => !each.startsWith('instance:')).join(' ')).toBe(expected);
});
