import { closest } from '../text/suggest.ts';
import { splitKind } from './kind.ts';
import type { KindInfo } from './kind-info.ts';

export type Spellable = Pick<KindInfo, 'kind' | 'plural' | 'shortNames'>;

export type KindResolution<K extends Spellable> =
  | { readonly type: 'found'; readonly info: K; readonly passedOver: readonly K[] }
  | { readonly type: 'unknown' | 'ambiguous'; readonly message: string };

const indexes = new WeakMap<readonly Spellable[], Map<string, Spellable[]>>();

/**
 * Finds a kind by any spelling that kubectl takes: `deploy`, `Deployment`, `deployments.apps`,
 * `deployments.v1.apps`. A bare name prefers the core group. Between other groups kubectl would
 * pick one; a tool that deletes asks instead.
 */
export function resolveKind<K extends Spellable>(spelling: string, catalog: readonly K[]): KindResolution<K> {
  const index = indexOf(catalog);
  const typed = spelling.trim().toLowerCase();
  const unversioned = typed.replace(/^([^.]+)\.v\d+(?:(?:alpha|beta)\d+)?(?=\.|$)/, '$1').replace(/\.$/, '');
  const candidates = index.get(typed) ?? index.get(unversioned) ?? [];
  const info = candidates.length === 1 ? candidates[0] : candidates.find(({ kind }) => !kind.includes('.'));
  const isBare = !typed.includes('.');
  if (info) return { type: 'found', info, passedOver: candidates.filter((each) => isBare && each !== info) };
  if (candidates.length > 1) {
    const choices = candidates.map(({ kind }) => kind).sort();
    return {
      type: 'ambiguous',
      message: `The kind "${spelling}" is ambiguous. Write ${choices.join(' or ')}.`,
    };
  }
  const guess = closest(typed, index.keys()) ?? closest(splitKind(typed).name, index.keys());
  const meant = guess === undefined ? undefined : index.get(guess)?.[0];
  return {
    type: 'unknown',
    message: `Unknown kind "${spelling}".${meant ? ` Did you mean "${meant.kind}"?` : ''}`,
  };
}

function indexOf<K extends Spellable>(catalog: readonly K[]): Map<string, K[]> {
  const known = indexes.get(catalog);
  if (known) return known as Map<string, K[]>;
  const index = new Map<string, K[]>();
  for (const info of catalog) {
    const { name, group } = splitKind(info.kind);
    const names = [name.toLowerCase(), info.plural, ...info.shortNames];
    const spellings = group === '' ? names : [...names, ...names.map((each) => `${each}.${group}`)];
    for (const each of new Set(spellings)) index.set(each, [...(index.get(each) ?? []), info]);
  }
  indexes.set(catalog, index);
  return index;
}
