import { randomUUID } from 'node:crypto';
import { canonicalJson, clip, isJsonObject, type Json, toYaml } from '@sexton/model';
import { type StructuredPatchHunk, structuredPatch } from 'diff';

/** Each level indents every line below it, so a small object that is nested deeply would make megabytes of YAML. */
const MAX_DEPTH = 50;
/** Past this many changed lines, the search for the smallest diff is given up. */
const MAX_EDIT_LENGTH = 1000;
const MAX_DIFF = { lines: 2000, length: 200_000, lineLength: 10_000 };

/** The YAML that diffs compare. It omits the two fields that always change, and puts very deep values on one line. */
export function yamlOf(body: Json | undefined): string {
  if (!isJsonObject(body)) return '';
  const {
    resourceVersion: _version,
    managedFields: _managers,
    ...metadata
  } = isJsonObject(body.metadata) ? body.metadata : {};
  const [mark, deep] = [`deep-${randomUUID()}-`, [] as Json[]];
  const shallow = (value: Json, depth: number): Json => {
    if (typeof value !== 'object' || value === null) return value;
    if (depth === MAX_DEPTH) return mark + (deep.push(value) - 1);
    return Array.isArray(value)
      ? value.map((item) => shallow(item, depth + 1))
      : Object.fromEntries(Object.entries(value).map(([key, field]) => [key, shallow(field, depth + 1)]));
  };
  return toYaml(shallow({ ...body, metadata }, 0) as object).replace(
    new RegExp(`${mark}(\\d+)`, 'g'),
    (_, index) => canonicalJson(deep[index]),
  );
}

/** The hunks of a unified diff, as far as they fit. */
export function diffOf(before: string, after: string): { diff: string[]; diffTruncated: boolean } {
  const diff: string[] = [];
  let [length, hasClipped] = [0, false];
  for (const whole of diffLines(before, after)) {
    const line = clip(whole, MAX_DIFF.lineLength);
    length += line.length;
    if (diff.length === MAX_DIFF.lines || length > MAX_DIFF.length) return { diff, diffTruncated: true };
    hasClipped ||= line !== whole;
    diff.push(line);
  }
  return { diff, diffTruncated: hasClipped };
}

function* diffLines(before: string, after: string): Generator<string> {
  const options = { context: 2, maxEditLength: MAX_EDIT_LENGTH };
  const patch = structuredPatch('', '', before, after, undefined, undefined, options);
  for (const { oldStart, oldLines, newStart, newLines, lines } of patch?.hunks ?? [
    replacement(before, after),
  ]) {
    yield `@@ -${oldStart},${oldLines} +${newStart},${newLines} @@`;
    yield* lines;
  }
}

/** One hunk from the first line that differs to the last, so that a truncated diff still begins with a change. */
function replacement(before: string, after: string): StructuredPatchHunk {
  const [old = [], fresh = []] = [before, after].map((text) => text.split('\n').slice(0, -1));
  const shared = Math.min(old.length, fresh.length);
  let [head, tail] = [0, 0];
  while (head < shared && old[head] === fresh[head]) head += 1;
  while (head + tail < shared && old.at(-1 - tail) === fresh.at(-1 - tail)) tail += 1;
  const [removed = [], added = []] = [old, fresh].map((lines) => lines.slice(head, lines.length - tail));
  return {
    oldStart: head + 1,
    oldLines: removed.length,
    newStart: head + 1,
    newLines: added.length,
    lines: [...removed.map((line) => `-${line}`), ...added.map((line) => `+${line}`)],
  };
}
