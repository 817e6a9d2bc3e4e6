import { dig, type Json } from '../json/json.ts';
import { matchesSelector } from '../rules/match.ts';
import type { Selector } from '../rules/rule-schema.ts';

type Requirement = NonNullable<Selector['matchExpressions']>[number];

/** A comma within parentheses separates values, and not terms. In a field selector, a backslash escapes it. */
const TERM = /(?:\\.|[^,(\\]|\([^)]*\))+/g;
const LABEL_TERM = /^(!?)\s*([\w./-]+)\s*(?:(==|=|!=|<|>)\s*([\w.-]*)|\s(in|notin)\s*\(([^)]*)\))?$/;
const FIELD_TERM = /^([\w.]+)(==|=|!=)(.*)$/;

/** The API server reads these as their zero values when they are left out. */
const ZERO_VALUES = new Map([
  ['spec.hostNetwork', false],
  ['spec.unschedulable', false],
  ['status.replicas', 0],
  ['status.succeeded', 0],
] as [string, Json][]);

export type ObjectTest = (object: Json | undefined) => boolean;

/** Undefined if a term is empty, or has a bracket that is not closed. */
function termsOf(selector: string): string[] | undefined {
  const terms = selector.match(TERM) ?? [];
  return terms.join() === selector ? terms.map((term) => term.trim()).filter(Boolean) : undefined;
}

function allOf(tests: readonly (ObjectTest | undefined)[] | undefined): ObjectTest | undefined {
  return tests?.every(Boolean) ? (object) => tests.every((test) => test?.(object)) : undefined;
}

/** Reads a selector as kubectl's `-l` takes it. Undefined if it is not one. */
export function parseLabelSelector(selector: string): ObjectTest | undefined {
  return allOf(termsOf(selector)?.map(labelTest));
}

function labelTest(term: string): ObjectTest | undefined {
  const [, not, key, comparison, value = '', membership, list = ''] = LABEL_TERM.exec(term) ?? [];
  if (key === undefined || (not && (comparison ?? membership))) return undefined;
  if (comparison === '<' || comparison === '>')
    return (object) =>
      Math.sign(Number(dig(object, 'metadata', 'labels', key) || Number.NaN) - Number(value)) ===
      (comparison === '<' ? -1 : 1);
  const values = comparison ? [value] : list.split(',').map((each) => each.trim());
  const requirement: Requirement =
    (comparison ?? membership)
      ? { key, operator: comparison === '!=' || membership === 'notin' ? 'NotIn' : 'In', values }
      : { key, operator: not ? 'DoesNotExist' : 'Exists' };
  return (object) => matchesSelector({ matchExpressions: [requirement] }, dig(object, 'metadata', 'labels'));
}

/** Reads a selector as kubectl's `--field-selector` takes it. Undefined if it is not one, or names a field that is not allowed. */
export function parseFieldSelector(selector: string, allowed?: readonly string[]): ObjectTest | undefined {
  const fieldTest = (term: string): ObjectTest | undefined => {
    const [, field, operator, escaped = ''] = FIELD_TERM.exec(term) ?? [];
    if (field === undefined || allowed?.includes(field) === false) return undefined;
    const [path, value] = [
      field.replace('status.successful', 'status.succeeded'),
      escaped.replace(/\\(.)/g, '$1'),
    ];
    return (object) =>
      (String(dig(object, ...path.split('.')) ?? ZERO_VALUES.get(path) ?? '') === value) ===
      (operator !== '!=');
  };
  return allOf(termsOf(selector)?.map(fieldTest));
}
