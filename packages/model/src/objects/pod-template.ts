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

type Workload = Parameters<typeof podOf>[0];

/** The words of a workload's commands and variables. A program can be told of an object there, as in `--configmap=$(NAMESPACE)/settings`. */
export function wordsInArguments(workload: Workload): Set<string> {
  return new Set(argumentsOf(workload).flatMap((text) => text.split(/[^\w.-]+/)));
}

/** What in them may be a namespace and a name, as in `--default-ssl-certificate=shop/wildcard`. */
export function qualifiedNamesInArguments(workload: Workload): string[] {
  return argumentsOf(workload)
    .filter((text) => text.includes('/'))
    .flatMap((text) => text.split(/[^\w./-]+/))
    .filter((word) => /^[^/]+\/[^/]+$/.test(word));
}

function argumentsOf(workload: Workload): string[] {
  const spec = dig(podOf(workload), 'spec');
  return [...digList(spec, 'initContainers'), ...digList(spec, 'containers')]
    .flatMap((container) => [
      ...digList(container, 'command'),
      ...digList(container, 'args'),
      ...digList(container, 'env').map((variable) => dig(variable, 'value')),
    ])
    .filter((text) => typeof text === 'string');
}
