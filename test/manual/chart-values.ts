import { readFileSync } from 'node:fs';
import { isMap, parseDocument } from 'yaml';
import { code, escaped, fenced, page, paragraph, table } from './markdown.ts';

const SOURCE = 'infra/chart/values.yaml';

/** What stands before an empty line is about the file. */
const textOf = (comment = '') => escaped(comment.split('\n\n').at(-1).replace(/\s+/g, ' ').trim());

/** The parser gives the comment above a mapping's first key to the mapping. */
const entriesOf = (map) =>
  map.items.map(({ key, value }, index) => ({
    name: key.value,
    value,
    comment: textOf(key.commentBefore ?? (index === 0 ? map.commentBefore : undefined)),
  }));

/** A mapping whose keys have no comments, such as `resources`, is one value. */
const isGroup = ({ value }) => isMap(value) && entriesOf(value).some(({ comment }) => comment);

const valueTable = (entries, prefix = '') =>
  table(
    ['Value', 'Default', 'Meaning'],
    entries.map(({ name, value, comment }) => {
      if (!comment) throw new Error(`Put a comment above ${prefix}${name} in ${SOURCE}.`);
      return [code(prefix + name), code(JSON.stringify(value)), comment];
    }),
  );

export function chartValuesPage(): string {
  const entries = entriesOf(parseDocument(readFileSync(SOURCE, 'utf8')).contents);
  return page('Chart values', SOURCE, [
    fenced('sh', 'helm show values infra/chart'),
    paragraph(`With the defaults, one pod records the cluster into a volume, and can change nothing in it.
      [Installing](../install.md) takes you from there to a production set-up.`),
    '## General',
    valueTable(entries.filter((entry) => !isGroup(entry))),
    entries
      .filter(isGroup)
      .map(({ name, value, comment }) => [
        `## ${name}`,
        paragraph(comment),
        valueTable(entriesOf(value), `${name}.`),
      ]),
  ]);
}
