import { parseJson } from '@sexton/model';

/** Either a range to copy from the base, or new text. */
type Step = [start: number, length: number] | string;

/** The text is matched piece by piece. A piece ends at a comma, or at this length. */
const PIECE = { longest: 64, shortestSought: 12 };
const STRIDE = 128;
/** Most changes replace a value. The whole base is searched only once several pieces in a row are not found nearby. */
const NEARBY = 512;
/** Bounded, as each search can scan the whole base. */
const MAX_SEARCHES = 500;
/** SQL counts characters, and JavaScript counts some as two. */
const SURROGATE = /[\ud800-\udfff]/;

/** A JSON array of the steps that make a text from a base. Null if it would be longer than `limit`. */
export function toDelta(base: string, text: string, limit: number): string | null {
  if (SURROGATE.test(base) || SURROGATE.test(text)) return null;
  const steps: Step[] = [];
  let [inBase, searches, misses, newLength] = [0, 0, 0, 0];
  for (let inText = 0; inText < text.length; ) {
    let piece = text.slice(inText, inText + STRIDE);
    let start = inBase;
    if (base.slice(inBase, inBase + piece.length) !== piece) {
      piece = piece.slice(0, Math.min(piece.indexOf(',') + 1 || PIECE.longest, PIECE.longest));
      if (!base.startsWith(piece, inBase)) {
        searches += 1;
        start = piece.length < PIECE.shortestSought ? -1 : seek(base, piece, inBase, misses > 3);
      }
    }
    misses = start < 0 ? misses + 1 : 0;
    const last = steps.at(-1);
    if (start < 0) {
      newLength += piece.length;
      if (typeof last === 'string') steps[steps.length - 1] = last + piece;
      else steps.push(piece);
    } else {
      if (Array.isArray(last) && last[0] + last[1] === start) last[1] += piece.length;
      else steps.push([start, piece.length]);
      inBase = start + piece.length;
    }
    if (newLength > limit || searches > MAX_SEARCHES) return null;
    inText += piece.length;
  }
  tighten(steps, base);
  const delta = JSON.stringify(steps.filter((step) => step !== ''));
  return delta.length <= limit ? delta : null;
}

/** Shortens new text by extending the ranges on either side over what has not changed, such as a field's key or a timestamp's date. */
function tighten(steps: Step[], base: string): void {
  for (const [index, text] of steps.entries()) {
    if (typeof text !== 'string') continue;
    const [before, after] = [steps[index - 1], steps[index + 1]];
    let [from, to] = [0, text.length];
    for (; Array.isArray(before) && from < to && base[before[0] + before[1]] === text[from]; from += 1)
      before[1] += 1;
    for (; Array.isArray(after) && from < to && base[after[0] - 1] === text[to - 1]; to -= 1)
      [after[0], after[1]] = [after[0] - 1, after[1] + 1];
    steps[index] = text.slice(from, to);
  }
}

function seek(base: string, piece: string, from: number, searchAll: boolean): number {
  const near = base.slice(from, from + NEARBY).indexOf(piece);
  return near >= 0 ? from + near : searchAll ? base.indexOf(piece) : -1;
}

/** A delta that has been damaged gives some other text, which then fails its record's hash. */
export function fromDelta(base: string, delta: string): string {
  const steps = parseJson(delta);
  let text = '';
  for (const step of Array.isArray(steps) ? steps : [])
    text += Array.isArray(step)
      ? base.slice(Number(step[0]), Number(step[0]) + Number(step[1]))
      : String(step);
  return text;
}
