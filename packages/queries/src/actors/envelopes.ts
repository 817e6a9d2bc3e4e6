import { dig, digText, isJsonObject, type Json, type JsonObject, parseJson } from '@sexton/model';

/** An EventList; CloudWatch's `filter-log-events` and its subscriptions; Azure's Event Hubs. */
const LISTS = ['items', 'events', 'logEvents', 'records'];
/** Where CloudWatch, Azure's storage accounts and its AzureDiagnostics table keep an event as text. */
const TEXTS = [['message'], ['@message'], ['properties', 'log'], ['log_s']];
const MAX_DEPTH = 5;

/** Unwraps `audit.k8s.io` events from a cloud provider's log format. Anything that is not an event gives null. */
export function eventsIn(value: Json | undefined, depth = 0): (JsonObject | null)[] {
  const within = (inner: Json | undefined): (JsonObject | null)[] => eventsIn(inner, depth + 1);
  if (depth > MAX_DEPTH) return [null];
  if (Array.isArray(value)) return value.flatMap(within);
  if (!isJsonObject(value)) return [null];
  if (value.auditID !== undefined) return [value];
  if (value.AuditId !== undefined) return [fromAksTable(value)];
  if (value.protoPayload !== undefined) return [fromGke(value)];
  // CloudWatch sends this to see whether a subscription's destination is there.
  if (value.messageType === 'CONTROL_MESSAGE') return [];
  const list = LISTS.map((key) => dig(value, key)).find(Array.isArray);
  const text = TEXTS.map((path) => digText(value, ...path)).find((each) => each !== undefined);
  return within(list ?? parseJson(text ?? ''));
}

/** A row of AKSAudit or AKSAuditAdmin. Some exports give its dynamic columns as text. */
function fromAksTable(row: JsonObject): JsonObject {
  const column = (name: string): Json =>
    (typeof row[name] === 'string' ? parseJson(row[name]) : row[name]) ?? null;
  const text = (name: string): Json => row[name] ?? null;
  return {
    auditID: text('AuditId'),
    stage: text('Stage'),
    verb: text('Verb'),
    requestURI: text('RequestUri'),
    userAgent: text('UserAgent'),
    requestReceivedTimestamp: text('RequestReceivedTime'),
    stageTimestamp: text('StageReceivedTime'),
    user: column('User'),
    sourceIPs: column('SourceIps'),
    objectRef: column('ObjectRef'),
    responseStatus: column('ResponseStatus'),
    requestObject: column('RequestObject'),
    responseObject: column('ResponseObject'),
  };
}

/** `GROUP/VERSION/[namespaces/NAMESPACE/]RESOURCE[/NAME[/SUBRESOURCE]]`. A Namespace is given as in itself, or as in none. */
const GKE_RESOURCE = /^([^/]+)\/[^/]+\/(?:namespaces\/([^/]+)\/)?([^/]+)(?:\/([^/]+)(?:\/([^/]+))?)?$/;

/** GKE sets this label for a dry run, whether that was asked for in the query or in the body. */
const GKE_DRY_RUN = 'command.gke.io/dryRun';

/** GKE gives a Cloud Logging entry in the event's place. It has no query, and so no selector. */
function fromGke(entry: JsonObject): JsonObject {
  const field = (...path: string[]): Json => dig(entry, 'protoPayload', ...path) ?? null;
  const [, group = '', namespace = '', resource = '', name = '', subresource = ''] =
    GKE_RESOURCE.exec(String(field('resourceName'))) ?? [];
  const method = String(field('methodName'));
  const isDryRun = dig(entry, 'labels', GKE_DRY_RUN) !== undefined;
  const isUnfinished = dig(entry, 'operation', 'first') === true && dig(entry, 'operation', 'last') !== true;
  return {
    auditID: dig(entry, 'operation', 'id') ?? entry.insertId ?? null,
    stage: isUnfinished ? 'RequestReceived' : 'ResponseComplete',
    verb: field('serviceName') === 'k8s.io' ? method.slice(method.lastIndexOf('.') + 1) : 'other',
    requestURI: isDryRun ? '?dryRun=All' : '',
    user: { username: field('authenticationInfo', 'principalEmail') },
    userAgent: field('requestMetadata', 'callerSuppliedUserAgent'),
    sourceIPs: [field('requestMetadata', 'callerIp')],
    objectRef: { apiGroup: group === 'core' ? '' : group, namespace, resource, name, subresource },
    // This is a gRPC code, of which 0 is success, and is often left out.
    responseStatus: { code: field('status', 'code') ? 500 : 200, details: field('response', 'details') },
    requestObject: isDryRun ? null : field('request'),
    responseObject: field('response'),
    requestReceivedTimestamp: entry.timestamp ?? null,
    stageTimestamp: entry.timestamp ?? null,
  };
}
