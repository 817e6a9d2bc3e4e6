import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { sift } from '@sexton/audit';
import { expect, onTestFinished, test } from 'vitest';
import { auditEvent } from '../../../test/support/audit-events.ts';
import { readAudit } from '../src/wiring/read-audit.ts';

const AT = '2030-01-01T00:00:00.123456Z';
const EVENT = auditEvent(AT, 'zoë', { apiGroup: 'apps', resource: 'deployments', name: 'web' });
const LINE = JSON.stringify(EVENT);
const pretty = (value) => JSON.stringify(value, null, 2);
const gke = (payload = {}) => ({
  insertId: 'i',
  timestamp: AT,
  operation: { id: 'o', first: true, last: true },
  protoPayload: {
    serviceName: 'k8s.io',
    methodName: 'io.k8s.apps.v1.deployments.delete',
    resourceName: 'apps/v1/namespaces/apps/deployments/web',
    authenticationInfo: { principalEmail: 'zoë' },
    status: {},
    ...payload,
  },
});

async function read(content) {
  const dir = mkdtempSync(join(tmpdir(), 'sexton-test-'));
  onTestFinished(() => rmSync(dir, { recursive: true }));
  writeFileSync(join(dir, 'audit'), content);
  const found = [];
  for await (const { line, value } of readAudit(join(dir, 'audit'))) {
    const { requests, unreadable } = sift(value);
    found.push(
      ...requests.map(
        ({ username, verb, resource, namespace, name }) =>
          `${username} ${verb} ${resource} ${namespace}/${name}`,
      ),
    );
    if (unreadable > 0) found.push(`line ${line}`);
  }
  return found;
}

const DELETED = 'zoë delete deployments.apps apps/web';

test.each([
  ["the API server's log", `${LINE}\n`],
  ['a BOM, CRLF and blank lines', `\uFEFF\r\n${LINE}\r\n\r\n`],
  ['UTF-16', Buffer.from(`\uFEFF${LINE}\r\n`, 'utf16le')],
  ['gzip', gzipSync(LINE)],
  ["a webhook's batch", JSON.stringify({ kind: 'EventList', items: [EVENT] })],
  ['EKS: an export to S3', gzipSync(`2030-01-01T00:00:01.000Z ${LINE}\n`)],
  ['EKS: filter-log-events', pretty({ events: [{ timestamp: 1, message: LINE }] })],
  ['EKS: a subscription', JSON.stringify({ messageType: 'DATA_MESSAGE', logEvents: [{ message: LINE }] })],
  ['GKE: a sink', JSON.stringify(gke())],
  ['GKE: gcloud logging read', pretty([gke()])],
  ['AKS: a storage account', JSON.stringify({ category: 'kube-audit', properties: { log: LINE } })],
  ['AKS: an event hub', JSON.stringify({ records: [{ properties: { log: LINE } }] })],
  [
    'AKS: the AKSAudit table',
    pretty([
      {
        AuditId: 'a',
        Stage: 'ResponseComplete',
        Verb: 'delete',
        User: '{"username":"zoë"}',
        ObjectRef: EVENT.objectRef,
        ResponseStatus: '{"code":200}',
        RequestReceivedTime: AT,
      },
    ]),
  ],
])('%s', async (_name, content) => {
  expect(await read(content)).toEqual([DELETED]);
});

test.each([
  ['a refusal', { ...EVENT, responseStatus: { code: 403 } }],
  ['a request that is not over', { ...EVENT, stage: 'RequestReceived' }],
  ['a dry run in the query', { ...EVENT, requestURI: '/x?dryRun=All' }],
  ['a dry run in the body', { ...EVENT, requestObject: { dryRun: ['All'] } }],
  ['an update', { ...EVENT, verb: 'update' }],
  ['a refusal on GKE', gke({ status: { code: 7 } })],
  ["another of Google's services", gke({ serviceName: 'compute.googleapis.com' })],
])('%s is no deletion', async (_name, event) => {
  expect(await read(JSON.stringify(event))).toEqual([]);
});

test('bad lines are named and skipped', async () => {
  const nameless = JSON.stringify({ ...EVENT, user: {} });
  expect(await read(['{', LINE.slice(0, 50), LINE, '{"other":1}', nameless].join('\n'))).toEqual([
    'line 1',
    'line 2',
    DELETED,
    'line 4',
    'line 5',
  ]);
});

test('a compressed file that is cut short is refused', async () => {
  await expect(read(gzipSync(LINE).subarray(0, 60))).rejects.toThrow('unexpected end of file');
});

test('no body is kept', () => {
  const { requests } = sift({
    ...EVENT,
    responseObject: { metadata: { uid: 'u' }, data: { key: 'canary' } },
  });
  expect([requests[0].uid, JSON.stringify(requests).includes('canary')]).toEqual(['u', false]);
});
