import { dig, digList, type Json } from '../json/json.ts';
import { isCustomKind } from '../kinds/built-in-kinds.ts';
import type { Kind } from '../kinds/kind.ts';

/** The Pod that an object is, or its template for Pods. An object that has one is a workload. */
export function podOf({ kind, content }: { readonly kind: Kind; readonly content: Json }): Json | undefined {
  if (kind === 'Pod') return content;
  const template =
    dig(content, 'spec', 'jobTemplate', 'spec', 'template') ?? dig(content, 'spec', 'template');
  return !isCustomKind(kind) || digList(template, 'spec', 'containers').length > 0 ? template : undefined;
}
