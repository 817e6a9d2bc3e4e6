import {
  apiVersionOf,
  dig,
  type Instant,
  isJsonObject,
  type JsonObject,
  type KindInfo,
  REDACTED,
  splitKind,
} from '@sexton/model';
import { columnsFor } from './tables/columns.ts';

const META = 'meta.k8s.io/v1';

export interface Presentation {
  readonly info: KindInfo;
  /** The request's `Accept` header, and its `includeObject`. */
  readonly accept: string;
  readonly includeObject: string | undefined;
  /** Ages count back from this. */
  readonly at: Instant;
  readonly printerColumns: readonly JsonObject[];
}

/** The first form that the client accepts as JSON: a Table, metadata alone, or by default the object. */
function formOf(accept: string): string | undefined {
  const types = accept
    .split(',')
    .filter((type) => /json|\*\/\*/.test(type) && !/;\s*v=(?!v1\s*(;|$))/.test(type));
  return /;\s*as=(\w+)/.exec(types[0] ?? '')?.[1];
}

export function presentList(objects: readonly JsonObject[], metadata: object, how: Presentation): object {
  const form = formOf(how.accept);
  if (form === 'Table') return toTable(objects, metadata, how);
  if (form?.startsWith('PartialObjectMetadata'))
    return { kind: 'PartialObjectMetadataList', apiVersion: META, metadata, items: objects.map(metadataOf) };
  const kind = `${splitKind(how.info.kind).name}List`;
  return { kind, apiVersion: apiVersionOf(how.info), metadata, items: objects.map(decodable) };
}

export function presentObject(object: JsonObject, how: Presentation): object {
  const form = formOf(how.accept);
  if (form === 'Table')
    return toTable([object], { resourceVersion: dig(object, 'metadata', 'resourceVersion') }, how);
  return form?.startsWith('PartialObjectMetadata') ? metadataOf(object) : decodable(object);
}

function toTable(objects: readonly JsonObject[], metadata: object, how: Presentation): object {
  const columns = columnsFor(how.info.kind, how.printerColumns);
  const included = (object: JsonObject): object | undefined =>
    how.includeObject === 'None'
      ? undefined
      : how.includeObject === 'Object'
        ? decodable(object)
        : metadataOf(object);
  return {
    kind: 'Table',
    apiVersion: META,
    metadata,
    columnDefinitions: columns.map(({ name, type = 'string', isWide }) => ({
      name,
      type,
      format: name === 'Name' ? 'name' : '',
      description: '',
      priority: isWide ? 1 : 0,
    })),
    rows: objects.map((object) => ({
      cells: columns.map(({ cell }) => cell(object, how.at)),
      object: included(object),
    })),
  };
}

function metadataOf({ metadata }: JsonObject): object {
  return { kind: 'PartialObjectMetadata', apiVersion: META, metadata };
}

/** A client refuses a whole list if one field of bytes is not base64, so there the placeholder is encoded. */
function decodable(object: JsonObject): JsonObject {
  const field =
    object.apiVersion === 'v1' && { Secret: 'data', ConfigMap: 'binaryData' }[String(object.kind)];
  const values = field && object[field];
  if (!field || !isJsonObject(values)) return object;
  const encoded = Object.entries(values).map(([key, value]) => [
    key,
    value === REDACTED ? btoa(REDACTED) : value,
  ]);
  return { ...object, [field]: Object.fromEntries(encoded) };
}
