import { z } from 'zod';
import { isMark } from '../conventions/read-marks.ts';
import { Problem } from '../problem.ts';

/** A field that the operator keeps out of the store. `*` in the path is any key or index. */
export const redactedField = z.object({ kind: z.string(), path: z.array(z.string()) });
export type RedactedField = z.infer<typeof redactedField>;

const SEGMENT = /\.?([^.[\]]+)|\.?\[(?:"([^"]*)"|'([^']*)'|([^\]]+))\]/gy;

/** Reads `KIND:path`, as in `ConfigMap:data["app.env"]`. The kind is left as it was spelled. */
export function parseRedactedField(text: string): RedactedField {
  const [, kind, pathText = ''] = /^([^:]+):(.+)$/s.exec(text.trim()) ?? [];
  const segments = [...pathText.matchAll(SEGMENT)];
  if (kind === undefined || segments.map(([whole]) => whole).join('') !== pathText) {
    throw new Problem(
      'input',
      `Cannot read "${text}" as a field. Write KIND:path, as in ConfigMap:data.password.`,
    );
  }
  const path = segments.map((groups) => groups.slice(1).find((group) => group !== undefined) ?? '');
  const [root = '', section, key = ''] = path;
  const isIdentity = ['apiVersion', 'kind', '*'].includes(root);
  if (isIdentity || (root === 'metadata' && (section !== 'annotations' || isMark(key)))) {
    throw new Problem(
      'input',
      `Cannot redact "${text}": Sexton needs it to identify and protect objects. ` +
        'Of metadata, only annotations can be redacted, and of those no keep mark, link or expiry.',
    );
  }
  return { kind, path: root === 'metadata' && path.length === 2 ? [...path, '*'] : path };
}

export function pathsFor(kind: string, fields: readonly RedactedField[]): string[][] {
  return fields.filter((field) => field.kind === kind).map(({ path }) => path);
}
