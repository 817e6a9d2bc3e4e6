import {
  CRD,
  digText,
  isJsonObject,
  type Json,
  type JsonObject,
  type Kind,
  type ObjectName,
} from '@sexton/model';

/** A live object without its bulk, from which to learn what it needs. It is not redacted, and so is never recorded. */
export interface Outline extends ObjectName {
  readonly content: JsonObject;
}

const BULK = ['data', 'binaryData', 'status'];

/** No reference lies this deep, and an object can be nested deeper than the stack allows. */
const MAX_DEPTH = 64;

const LONG_RUNNING: readonly Kind[] = [
  'DaemonSet.apps',
  'Deployment.apps',
  'Pod',
  'ReplicaSet.apps',
  'ReplicationController',
  'StatefulSet.apps',
];

export function outlineOf(kind: Kind, object: JsonObject): Outline {
  const content = Object.fromEntries(Object.entries(object).filter(([key]) => !BULK.includes(key)));
  if (kind === CRD && isJsonObject(content.spec)) content.spec = { ...content.spec, versions: null };
  return {
    kind,
    namespace: digText(object, 'metadata', 'namespace') ?? '',
    name: digText(object, 'metadata', 'name') ?? '',
    content: copyOf(content, MAX_DEPTH) as JsonObject,
  };
}

/** Redaction will alter the original. */
function copyOf(value: Json, depth: number): Json {
  if (typeof value !== 'object' || value === null) return value;
  if (depth === 0) return null;
  if (Array.isArray(value)) return value.map((item) => copyOf(item, depth - 1));
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, copyOf(item, depth - 1)]));
}

/** Whether a kind is one that a controller can run as. */
export function isLongRunning({ kind }: Pick<ObjectName, 'kind'>): boolean {
  return LONG_RUNNING.includes(kind);
}
