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

/** The words of a workload's commands and variables. A program can be told of an object there, as in `--configmap=$(NAMESPACE)/settings`. */
export function wordsInArguments(workload: Parameters<typeof podOf>[0]): Set<string> {
  const spec = dig(podOf(workload), 'spec');
  const texts = [...digList(spec, 'initContainers'), ...digList(spec, 'containers')].flatMap((container) => [
    ...digList(container, 'command'),
    ...digList(container, 'args'),
    ...digList(container, 'env').map((variable) => dig(variable, 'value')),
  ]);
  return new Set(texts.flatMap((text) => (typeof text === 'string' ? text.split(/[^\w.-]+/) : [])));
}
