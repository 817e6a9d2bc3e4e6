import { dig, isJsonObject, type Json } from '@sexton/model';

/** A field, a filter, or what else stands in brackets: an index, a quoted key or `*`. */
const STEP = /\.((?:\\.|[^.[\\])+)|\[\?\(@(.*?)\s*(?:([=!]=)\s*(['"]?)(.*?)\4\s*)?\)\]|\[(['"]?)(.*?)\6\]/gy;

/** The values at a JSONPath, as far as CRDs use the language for their printer columns. A path that cannot be read has none. */
export function valuesAt(object: Json, path: string): Json[] {
  const steps = [...path.matchAll(STEP)];
  if (steps.map(([whole]) => whole).join('') !== path) return [];
  return steps.reduce<Json[]>((values, step) => values.flatMap((value) => follow(value, step)), [object]);
}

function follow(
  value: Json,
  [, field, filter, operator, , operand, quote, inBrackets]: RegExpExecArray,
): Json[] {
  const children = Array.isArray(value) ? value : isJsonObject(value) ? Object.values(value) : [];
  if (filter !== undefined)
    return children.filter((child) => {
      const [found] = valuesAt(child, filter);
      return found !== undefined && (!operator || (String(found) === operand) === (operator === '=='));
    });
  const key = (field ?? inBrackets ?? '').replace(/\\(.)/g, '$1');
  if (key === '*' && !quote) return children;
  const found =
    Array.isArray(value) && /^-?\d+:?$/.test(key) ? value.at(Number.parseInt(key, 10)) : dig(value, key);
  return found === undefined ? [] : [found];
}
