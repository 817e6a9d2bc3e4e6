import { BUILT_IN_KINDS, describeObject, formatFinding } from '@sexton/model';
import { expect, test } from 'vitest';
import { readManifests } from '../src/teardown/manifests.ts';
import { resolveManifests } from '../src/teardown/resolve.ts';

const SERVED = BUILT_IN_KINDS.map((info) => ({
  ...info,
  namespaced: !/^(Namespace|Cluster|Custom)/.test(info.kind),
}));

function read(text, fallback = { name: 'home', isExplicit: false }) {
  const { manifests, errors } = readManifests([{ file: 'f', text }]);
  const resolved = resolveManifests(manifests, SERVED, fallback);
  return [...errors.map(formatFinding), ...resolved.map(describeObject)];
}

const A = { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'a' } };
const B = { apiVersion: 'apps/v1', kind: 'Deployment', metadata: { name: 'b', namespace: 'shop' } };
const CLEAN =
  'apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: a\n---\napiVersion: apps/v1\nkind: Deployment\nmetadata:\n  name: b\n  namespace: shop\n';

test.each([
  ['plain YAML', CLEAN],
  ['a BOM and CRLF', `\uFEFF${CLEAN.replaceAll('\n', '\r\n')}`],
  [
    "Helm's comments and empty documents",
    `---\n# Source: chart/templates/off.yaml\n---\n\n--- # on\n${CLEAN}---\nnull\n...\n`,
  ],
  [
    'a repeated key and a repeated document',
    `${CLEAN.replace('  name: a', '  name: z\n  name: a')}---\n${CLEAN}`,
  ],
  ['an empty namespace', CLEAN.replace('name: a', 'name: a\n  namespace: ~')],
  ['other letter case', CLEAN.replace('ConfigMap', 'configmap').replace('apps/', 'Apps/')],
  ['a group that the kind has left', CLEAN.replace('apps/v1', 'extensions/v1beta1')],
  [
    'a List within a List',
    JSON.stringify({ kind: 'List', items: [A, { kind: 'List', items: [B] }, { kind: 'List', items: null }] }),
  ],
  [
    "the API server's own list",
    `${JSON.stringify({ apiVersion: 'v1', kind: 'ConfigMapList', items: [{ metadata: A.metadata }] })}\n---\n${JSON.stringify(B)}`,
  ],
  ['JSON lines', `${JSON.stringify(A)}\n${JSON.stringify(B)}\n`],
  [
    'JSON objects in a row, with tabs',
    `${JSON.stringify(A, null, '\t')}\n\n${JSON.stringify(B, null, '\t')}`,
  ],
  [
    'anchors',
    'kind: List\nitems:\n- &a {apiVersion: v1, kind: ConfigMap, metadata: {name: a}}\n- {<<: *a, apiVersion: apps/v1, kind: Deployment, metadata: {name: b, namespace: shop}}',
  ],
])('%s', (_name, text) => {
  expect(read(text)).toEqual(['ConfigMap home/a', 'Deployment.apps shop/b']);
});

test.each(['0755', '1e3', 'no', '2024-01-01'])('the name %s is that name', (name) => {
  expect(read(`{apiVersion: v1, kind: ConfigMap, metadata: {name: ${name}}}`)).toEqual([
    `ConfigMap home/${name}`,
  ]);
});

test('-n is only for manifests that name no namespace', () => {
  expect(read('{apiVersion: v1, kind: Namespace, metadata: {name: a, namespace: b}}')).toEqual([
    'Namespace a',
  ]);
  expect(read(CLEAN, { name: 'other', isExplicit: true })).toEqual([
    'ConfigMap other/a',
    'Deployment.apps shop/b',
  ]);
});

test.each([
  [CLEAN.replace('kind: Deployment\n', ''), 'f:6:1: kind: This field is required.'],
  [CLEAN.replace('name: b', 'generateName: b-'), 'f:8:1: metadata.name: With generateName'],
  [CLEAN.replace('name: b', 'name: ../secrets'), 'f:9:3: metadata.name: "../secrets" is not'],
  [CLEAN.replace('name: b', 'name: {{ .Release.Name }}'), 'render it first'],
  [CLEAN.replace('name: b', 'name: "b'), 'Not valid YAML'],
  [
    CLEAN.replace('name: b', 'name: b\n  annotations: {config.kubernetes.io/depends-on: cm/a}'),
    'f:10:17: metadata.annotations.config.kubernetes.io/depends-on: Cannot read "cm/a"',
  ],
  ['Error: release: not found', 'f:1:'],
  ['just words', 'f:1:1: Expected a manifest'],
  ['apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization', 'kubectl kustomize'],
])('a bad document is named by file and line (%#)', (text, message) => {
  expect(read(text)[0]).toContain(message);
});
