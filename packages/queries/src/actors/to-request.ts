import {
  clip,
  type DeleteRequest,
  deleteRequest,
  dig,
  digText,
  type Json,
  type JsonObject,
  joinKind,
  parseInstant,
} from '@sexton/model';
import { eventsIn } from './envelopes.ts';

/** These are deleted very often, and Sexton does not record them. */
const EPHEMERAL = ['events', 'events.events.k8s.io', 'leases.coordination.k8s.io'];

export interface AuditBatch {
  readonly requests: DeleteRequest[];
  /** Valid events that deleted nothing. */
  readonly ignored: number;
  readonly unreadable: number;
}

/** Picks the deletions out of one JSON value from an audit source. */
export function extractDeletes(value: Json | undefined): AuditBatch {
  const found = eventsIn(value).map((event) => (event ? toRequest(event) : 'unreadable'));
  const count = (wanted: string): number => found.filter((each) => each === wanted).length;
  return {
    requests: found.filter((each) => typeof each === 'object'),
    ignored: count('ignored'),
    unreadable: count('unreadable'),
  };
}

function toRequest(event: JsonObject): DeleteRequest | 'ignored' | 'unreadable' {
  const text = (...path: string[]): string => digText(event, ...path) ?? '';
  const [verb, subresource] = [text('verb'), text('objectRef', 'subresource')];
  if (verb === '') return 'unreadable';
  const isEviction = verb === 'create' && subresource === 'eviction';
  const isDeletion = isEviction || (['delete', 'deletecollection'].includes(verb) && subresource === '');
  const resource = joinKind(text('objectRef', 'resource'), text('objectRef', 'apiGroup'));
  const code = Number(dig(event, 'responseStatus', 'code'));
  if (
    !isDeletion ||
    text('stage') !== 'ResponseComplete' ||
    !(code >= 200 && code < 300) ||
    EPHEMERAL.includes(resource)
  )
    return 'ignored';

  const query = new URLSearchParams(text('requestURI').replace(/^[^?]*/, ''));
  const options = isEviction ? dig(event, 'requestObject', 'deleteOptions') : dig(event, 'requestObject');
  // When a DELETE has a body, the server ignores the options in its query.
  const isDryRun =
    [dig(options, 'dryRun') ?? []].flat().length > 0 || (query.has('dryRun') && (isEviction || !options));
  if (isDryRun) return 'ignored';

  const isCollection = verb === 'deletecollection';
  const uid =
    text('responseStatus', 'details', 'uid') ||
    text('responseObject', 'metadata', 'uid') ||
    digText(options, 'preconditions', 'uid');
  const [sourceIp] = [dig(event, 'sourceIPs') ?? []].flat();
  const parsed = deleteRequest.safeParse({
    auditId: clip(text('auditID'), 200),
    verb: isEviction ? 'evict' : verb,
    resource,
    // The event of a Namespace gives its name as its namespace too.
    namespace: resource === 'namespaces' ? '' : text('objectRef', 'namespace'),
    name: isCollection ? '' : text('objectRef', 'name'),
    uid: (!isCollection && uid) || null,
    labelSelector: isCollection ? (query.get('labelSelector') ?? '') : '',
    fieldSelector: isCollection ? (query.get('fieldSelector') ?? '') : '',
    username: text('user', 'username'),
    as: text('impersonatedUser', 'username') || null,
    userAgent: clip(text('userAgent'), 300),
    sourceIp: typeof sourceIp === 'string' ? clip(sourceIp, 100) : null,
    receivedAt: parseInstant(text('requestReceivedTimestamp')),
    answeredAt: parseInstant(text('stageTimestamp') || text('requestReceivedTimestamp')),
  });
  return parsed.success && parsed.data.resource !== '' && isCollection === (parsed.data.name === '')
    ? parsed.data
    : 'unreadable';
}
