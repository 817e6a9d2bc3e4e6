import type { ScanItem } from '@sexton/queries';
import { qualifiedKind } from '../widgets/object-name.tsx';
import { CONFIDENCES } from './wording.ts';

export const FILTERS = ['name', 'namespace', 'kind', 'finding', 'confidence'] as const;
export type Filter = Partial<Record<(typeof FILTERS)[number], string>>;

export const DEFAULT_CONFIDENCE = 'medium';
/** Stands for the objects that are in no namespace. No namespace can have this name. */
export const NO_NAMESPACE = '-';

const rankOf = (confidence: string): number => Object.keys(CONFIDENCES).indexOf(confidence);

/** As with `sexton scan -n`, a Namespace counts as being in itself. */
export function homeOf(item: ScanItem): string {
  return qualifiedKind(item) === 'Namespace' ? item.name : item.namespace || NO_NAMESPACE;
}

export function passing(items: readonly ScanItem[], filter: Filter): ScanItem[] {
  const { name = '', namespace, kind, finding, confidence = DEFAULT_CONFIDENCE } = filter;
  return items.filter(
    (item) =>
      item.name.toLowerCase().includes(name.toLowerCase()) &&
      (!namespace || namespace === homeOf(item)) &&
      (!kind || kind === qualifiedKind(item)) &&
      (!finding || finding === item.finding) &&
      rankOf(item.confidence) <= rankOf(confidence),
  );
}

/** The most certain first, and among those the ones that take the most storage. */
export function byImportance(a: ScanItem, b: ScanItem): number {
  return rankOf(a.confidence) - rankOf(b.confidence) || (b.storageBytes ?? 0) - (a.storageBytes ?? 0);
}
