import { stringifyJson } from '@sexton/model';
import { expect, test } from 'vitest';
import { toManifest, withoutRedacted } from '../src/restore/manifest.ts';

const SERVER_SET = {
  uid: 'u',
  resourceVersion: '7',
  generation: 2,
  creationTimestamp: 'then',
  deletionTimestamp: 'now',
  managedFields: [],
};

test.each([
  [
    'ConfigMap',
    { metadata: { ...SERVER_SET, finalizers: ['foregroundDeletion', 'example.com/own'] }, status: {} },
    [],
    { metadata: { finalizers: ['example.com/own'] } },
  ],
  [
    'Service',
    { spec: { clusterIP: '10.0.0.1', clusterIPs: ['10.0.0.1'], type: 'ClusterIP' } },
    [],
    { spec: { type: 'ClusterIP' } },
  ],
  [
    'Service',
    {
      metadata: {
        managedFields: [
          {
            fieldsV1: {
              'f:spec': {
                'f:clusterIP': {},
                'f:ports': { 'k:{"port":2,"protocol":"UDP"}': { 'f:nodePort': {} } },
              },
            },
          },
        ],
      },
      spec: {
        clusterIP: '10.0.0.1',
        healthCheckNodePort: 9,
        ports: ['TCP', 'UDP'].map((protocol) => ({ port: 2, protocol, nodePort: 7 })),
      },
    },
    [],
    {
      metadata: {},
      spec: {
        clusterIP: '10.0.0.1',
        ports: [
          { port: 2, protocol: 'TCP' },
          { port: 2, protocol: 'UDP', nodePort: 7 },
        ],
      },
    },
  ],
  ['Service', { spec: { clusterIP: 'None' } }, [], { spec: { clusterIP: 'None' } }],
  [
    'Job.batch',
    { spec: { selector: {}, template: { metadata: { labels: { 'controller-uid': 'u', app: 'a' } } } } },
    [],
    { spec: { template: { metadata: { labels: { app: 'a' } } } } },
  ],
  [
    'Job.batch',
    { spec: { manualSelector: true, selector: {} } },
    [],
    { spec: { manualSelector: true, selector: {} } },
  ],
  [
    'Widget',
    { args: ['-v', '--token', '[redacted]', '-q', '--password=[redacted]', 'serve'] },
    ['/args/2', '/args/4'],
    { args: ['-v', '-q', 'serve'] },
  ],
  ['Secret', { data: { 'a/b': '[redacted]' } }, ['/data/a~1b'], { data: {} }],
  ['Widget.example.com', { env: [...'abcdefghijk'] }, ['/env/10', '/env/2'], { env: [...'abdefghij'] }],
  ['constructor', { spec: {} }, [], { spec: {} }],
])('a %s is made fit to create', (kind, body, redacted, manifest) => {
  expect(withoutRedacted(toManifest(kind, body), redacted)).toEqual(manifest);
});

test('an integer past 2^53 is printed whole', () => {
  expect(stringifyJson({ big: 9007199254740993n, text: '1' })).toBe('{"big":9007199254740993,"text":"1"}');
});

test("a Job's template loses the labels that the server adds to it", () => {
  const labels = { app: 'shop', 'job-name': 'migrate', 'batch.kubernetes.io/job-name': 'migrate' };
  expect(toManifest('Job.batch', { spec: { template: { metadata: { labels } } } })).toEqual({
    spec: { template: { metadata: { labels: { app: 'shop' } } } },
  });
});
