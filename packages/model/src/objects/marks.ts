import { dig, isJsonObject, type JsonObject } from '../json/json.ts';

/** Sexton's own annotations. Other tools' are in conventions/. */
export const MARKS = {
  keep: 'sexton.dev/keep',
  ttl: 'sexton.dev/ttl',
  expires: 'sexton.dev/expires',
  triggerKind: 'sexton.dev/trigger-kind',
  triggerNamespace: 'sexton.dev/trigger-namespace',
  triggerName: 'sexton.dev/trigger-name',
  triggerUid: 'sexton.dev/trigger-uid',
  /** The namespaces to which an object agrees to be copied. */
  cloneTo: 'sexton.dev/clone-to',
  /** Sexton writes these on what it creates. Only the last is ever acted on, and only until the uid is known. */
  clonedFrom: 'sexton.dev/cloned-from',
  generatedBy: 'sexton.dev/generated-by',
  generatedFor: 'sexton.dev/generated-for',
  creation: 'sexton.dev/creation',
} as const;

export function annotate(manifest: JsonObject, marks: JsonObject): void {
  const [metadata, annotations] = [dig(manifest, 'metadata'), dig(manifest, 'metadata', 'annotations')];
  if (isJsonObject(metadata))
    metadata.annotations = { ...(isJsonObject(annotations) && annotations), ...marks };
}
