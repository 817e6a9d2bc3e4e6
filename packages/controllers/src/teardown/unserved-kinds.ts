import { type Kind, type Spellable, splitKind } from '@sexton/model';
import { distance } from 'fastest-levenshtein';

/** Kinds that Kubernetes has dropped with no successor that shows the same objects. Old manifests still have them. */
const REMOVED: readonly Kind[] = [
  'ClusterCIDR.networking.k8s.io',
  'PodScheduling.resource.k8s.io',
  'PodSchedulingContext.resource.k8s.io',
  'PodSecurityPolicy.extensions',
  'PodSecurityPolicy.policy',
  'ResourceClaimParameters.resource.k8s.io',
  'ResourceClass.resource.k8s.io',
  'ResourceClassParameters.resource.k8s.io',
];

export function isRemovedKind(kind: Kind): boolean {
  return REMOVED.some((each) => each.toLowerCase() === kind.toLowerCase());
}

/** The served kind that one which is not served is probably a misspelling of. */
export function kindMeantBy(kind: Kind, served: readonly Spellable[]): Kind | undefined {
  const typed = splitKind(kind.toLowerCase());
  const isGroupServed = served.some((each) => splitKind(each.kind).group === typed.group);
  return served.find(({ kind: known, plural, shortNames }) => {
    const { name, group } = splitKind(known.toLowerCase());
    if (group === typed.group)
      return isMisspellingOf(typed.name, name) || [plural, ...shortNames].includes(typed.name);
    const isSubgroup = group.endsWith(`.${typed.group}`) || typed.group.endsWith(`.${group}`);
    if (isSubgroup && name === typed.name) return true;
    return !isGroupServed && distance(kind.toLowerCase(), known.toLowerCase()) <= 3;
  })?.kind;
}

/**
 * One wrong letter, two that are swapped, or up to two left out or added. Two wrong letters are not
 * a typo, as a group's real kinds differ by that much: TCPRoute and TLSRoute do.
 */
function isMisspellingOf(typed: string, known: string): boolean {
  const apart = distance(typed, known);
  const lettersOf = (word: string): string => [...word].sort().join('');
  if (apart !== 2) return apart < 2;
  return Math.abs(typed.length - known.length) === 2 || lettersOf(typed) === lettersOf(known);
}
