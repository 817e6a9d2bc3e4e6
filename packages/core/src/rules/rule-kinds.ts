import type { Kind } from '../kinds/kind.ts';
import { resolveKind, type Spellable } from '../kinds/resolve-kind.ts';
import type { FieldError } from './check-rule.ts';
import type { RuleSpec } from './rule-schema.ts';

export interface RuleKinds {
  readonly kinds: Kind[];
  readonly errors: (FieldError & { readonly spelling: string })[];
}

/** Resolves `match.kinds` against a catalog. A kind that cannot be watched cannot be matched. */
export function resolveRuleKinds(
  spec: RuleSpec,
  catalog: readonly (Spellable & { readonly verbs?: readonly string[] })[],
): RuleKinds {
  const kinds = new Set<Kind>();
  const errors: RuleKinds['errors'] = [];
  for (const [index, spelling] of spec.match.kinds.entries()) {
    const path = ['spec', 'match', 'kinds', index];
    const resolved = resolveKind(spelling, catalog);
    if (resolved.type !== 'found') {
      errors.push({ path, spelling, message: resolved.message });
      continue;
    }
    const { kind, verbs } = resolved.info;
    const lacking = ['list', 'watch', 'delete'].filter((verb) => verbs && !verbs.includes(verb));
    if (lacking.length === 0) kinds.add(kind);
    else errors.push({ path, spelling, message: `The API server cannot ${lacking.join(' or ')} ${kind}.` });
  }
  return { kinds: [...kinds].sort(), errors };
}
