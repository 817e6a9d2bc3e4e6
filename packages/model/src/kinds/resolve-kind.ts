import { distance } from 'fastest-levenshtein';
import { addTo, memoizedFor } from '../collections.ts';
import { closest } from '../text/suggest.ts';
import { type Kind, type KindInfo, splitKind } from './kind.ts';

export type Spellable = Pick<KindInfo, 'kind' | 'plural' | 'shortNames'>;

export type KindResolution<K extends Spellable> =
  | { readonly type: 'found'; readonly info: K; readonly passedOver: readonly K[] }
  | { readonly type: 'unknown'; readonly message: string; readonly suggestion: Kind | undefined }
  | { readonly type: 'ambiguous'; readonly message: string };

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
    suggestion: meant?.kind,
  };
}

/**
 * A setting keeps the spelling of a kind that was not in the cluster when Sexton started. This gives
 * each kind that it has come to mean, or the spelling itself while it means none.
 */
export function kindsMeantBy(spelling: string, catalog: readonly Spellable[]): Kind[] {
  if (catalog.some(({ kind }) => kind === spelling)) return [spelling];
  const meant = catalog.filter((info) => resolveKind(spelling, [info]).type === 'found');
  return meant.length > 0 ? [...new Set(meant.map(({ kind }) => kind))].sort() : [spelling];
}

/** The same for settings that each name a kind, or none. */
export function withKindsMeant<Setting extends { readonly kind: string | null }>(
  settings: readonly Setting[],
  catalog: readonly Spellable[],
): Setting[] {
  return settings.flatMap((setting) =>
    setting.kind ? kindsMeantBy(setting.kind, catalog).map((kind) => ({ ...setting, kind })) : setting,
  );
}

/** Whether one wrong, missing, extra or swapped letter is all that keeps a spelling from naming a known kind. */
export function isMistypedKind(spelling: string, catalog: readonly Spellable[]): boolean {
  const typed = spelling.trim().toLowerCase();
  const letters = (text: string): string => [...text].sort().join('');
  return [...indexOf(catalog).keys()].some((known) => {
    const apart = distance(typed, known);
    return apart === 1 || (apart === 2 && letters(typed) === letters(known));
  });
}

function indexOf<K extends Spellable>(catalog: readonly K[]): Map<string, K[]> {
  return bySpelling(catalog) as Map<string, K[]>;
}

const bySpelling = memoizedFor((catalog: readonly Spellable[]) => {
  const index = new Map<string, Spellable[]>();
  for (const info of catalog) {
    const { name, group } = splitKind(info.kind);
    const names = [name.toLowerCase(), info.plural, ...info.shortNames];
    const spellings = group === '' ? names : [...names, ...names.map((each) => `${each}.${group}`)];
    for (const each of new Set(spellings)) addTo(index, each, info);
  }
  return index;
});
