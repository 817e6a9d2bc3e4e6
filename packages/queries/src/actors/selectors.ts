import { type DeleteRequest, dig, type Json, matchesSelector, type Selector } from '@sexton/model';

type Requirement = NonNullable<Selector['matchExpressions']>[number];

/** A comma within parentheses separates values, and not terms. */
const TERM = /(?:[^,(]|\([^)]*\))+/g;
const LABEL_TERM = /^(!?)\s*([\w./-]+)\s*(?:(==|=|!=)\s*([\w.-]*)|(in|notin)\s*\(([^)]*)\))?$/;
const FIELD_TERM = /^([\w.]+)(==|=|!=)(.*)$/;

/** Whether a `deletecollection` asked for an object. A term that cannot be read selects nothing. */
export function selects({ labelSelector, fieldSelector }: DeleteRequest, body: Json | undefined): boolean {
  const termsOf = (selector: string): string[] => (selector.match(TERM) ?? []).map((term) => term.trim());
  const labels = dig(body, 'metadata', 'labels');
  return (
    termsOf(labelSelector)
      .map(toRequirement)
      .every((requirement) => requirement && matchesSelector({ matchExpressions: [requirement] }, labels)) &&
    termsOf(fieldSelector).every((term) => {
      const [, path, operator, value] = FIELD_TERM.exec(term) ?? [];
      return (
        path !== undefined && (String(dig(body, ...path.split('.')) ?? '') === value) === (operator !== '!=')
      );
    })
  );
}

function toRequirement(term: string): Requirement | null {
  const [, not, key, comparison, value = '', membership, list = ''] = LABEL_TERM.exec(term) ?? [];
  if (key === undefined) return null;
  if (comparison) return { key, operator: comparison === '!=' ? 'NotIn' : 'In', values: [value] };
  if (membership)
    return {
      key,
      operator: membership === 'in' ? 'In' : 'NotIn',
      values: list.split(',').map((each) => each.trim()),
    };
  return { key, operator: not ? 'DoesNotExist' : 'Exists' };
}
