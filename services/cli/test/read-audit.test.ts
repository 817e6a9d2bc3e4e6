import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { extractDeletes } from '@sexton/queries';
import { expect, onTestFinished, test } from 'vitest';
import { auditEvent } from '../../../test/support/audit-events.ts';
import { JsonSplitter } from '../src/input/json-splitter.ts';
import { readAudit } from '../src/input/read-audit.ts';

const AT = '2030-01-01T00:00:00.123456Z';
const EVENT = auditEvent(AT, 'zoë', { apiGroup: 'apps', resource: 'deployments', name: 'web' });
const LINE = JSON.stringify(EVENT);
const EVICTION = { ...EVENT, verb: 'create', objectRef: { ...EVENT.objectRef, subresource: 'eviction' } };
const AKS_ROW = {
  AuditId: 'a',
  Stage: 'ResponseComplete',
  Verb: 'delete',
  User: '{"username":"zoë"}',
  ObjectRef: EVENT.objectRef,
  ResponseStatus: '{"code":200}',
  RequestReceivedTime: AT,
};
const SUBSCRIPTION = JSON.stringify({ messageType: 'DATA_MESSAGE', logEvents: [{ message: LINE }] });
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
    const { requests, unreadable } = extractDeletes(value);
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
  ['EKS: a subscription', SUBSCRIPTION],
  ['GKE: a sink', JSON.stringify(gke())],
  ['GKE: gcloud logging read', pretty([gke()])],
  ['AKS: a storage account', JSON.stringify({ category: 'kube-audit', properties: { log: LINE } })],
  ['AKS: an event hub', JSON.stringify({ records: [{ properties: { log: LINE } }] })],
  ['AKS: the AKSAudit table', pretty([AKS_ROW])],
])('%s', async (_name, content) => {
  expect(await read(content)).toEqual([DELETED]);
});

test.each([
  ['a refusal', { ...EVENT, responseStatus: { code: 403 } }],
  ['a request that is not over', { ...EVENT, stage: 'RequestReceived' }],
  ['a dry run in the query', { ...EVENT, requestURI: '/x?dryRun=All' }],
  ['a dry run in the body', { ...EVENT, requestObject: { dryRun: ['All'] } }],
  ['an update', { ...EVENT, verb: 'update' }],
  ['a dry run of an eviction', { ...EVICTION, requestObject: { deleteOptions: { dryRun: ['All'] } } }],
  ["a dry run in an eviction's query", { ...EVICTION, requestURI: '/x?dryRun=All', requestObject: {} }],
  ['a dry run on GKE', { ...gke(), labels: { 'command.gke.io/dryRun': 'All' } }],
  [
    'a dry run on GKE whose body does not say so',
    { ...gke({ request: { propagationPolicy: 'Background' } }), labels: { 'command.gke.io/dryRun': 'true' } },
  ],
  ['a dry run in the body on GKE', gke({ request: { dryRun: ['All'] } })],
  ['a dry run on AKS', { ...AKS_ROW, RequestObject: '{"dryRun":["All"]}' }],
  ['a dry run in the query on AKS', { ...AKS_ROW, RequestUri: '/x?dryRun=All' }],
  [
    "CloudWatch's test of a subscription",
    { messageType: 'CONTROL_MESSAGE', logEvents: [{ message: 'CWL CONTROL' }] },
  ],
  ['a refusal on GKE', gke({ status: { code: 7 } })],
  ["another of Google's services", gke({ serviceName: 'compute.googleapis.com' })],
])('%s is no deletion', async (_name, event) => {
  expect(await read(JSON.stringify(event))).toEqual([]);
});

const TRICKY = JSON.stringify({ ...EVENT, userAgent: '}{"\\"]\\' });

test.each([
  ['nothing', LINE.repeat(3)],
  [
    'nothing, as Firehose delivers a subscription',
    Buffer.concat([1, 2, 3].map(() => gzipSync(SUBSCRIPTION))),
  ],
  ['nothing, and with brackets and quotes in their text', TRICKY.repeat(3)],
  ['commas', `${LINE},${LINE},\n${LINE}`],
  ['a lone CR, or the BOM of another file', `${LINE}\r${LINE}\uFEFF${LINE}`],
  ['line breaks, and within them too', [EVENT, [EVENT], EVENT].map(pretty).join('\n')],
])('records with %s between them', async (_name, content) => {
  expect(await read(content)).toEqual([DELETED, DELETED, DELETED]);
});

test('a record is found wherever a chunk of the text ends', () => {
  const text = `${TRICKY}${TRICKY}\n${pretty([EVENT])}`;
  for (let end = 0; end < text.length; end += 1) {
    const splitter = new JsonSplitter();
    expect([...splitter.push(text.slice(0, end)), ...splitter.push(text.slice(end))]).toEqual([
      { line: 1, text: TRICKY },
      { line: 1, text: TRICKY },
      { line: 2, text: pretty([EVENT]) },
    ]);
  }
});

test('a line that is cut short anywhere costs no other', async () => {
  const cuts = Array.from({ length: LINE.length - 1 }, (_, index) => LINE.slice(0, index + 1));
  expect(await read(cuts.map((cut) => `${cut}\n${LINE}\n${LINE}\n`).join(''))).toEqual(
    cuts.flatMap((_, index) => [`line ${3 * index + 1}`, DELETED, DELETED]),
  );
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
  const { requests } = extractDeletes({
    ...EVENT,
    responseObject: { metadata: { uid: 'u' }, data: { key: 'canary' } },
  });
  expect([requests[0].uid, JSON.stringify(requests).includes('canary')]).toEqual(['u', false]);
});
