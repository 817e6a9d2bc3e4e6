/** The pieces of which the generated pages are made. */
const WIDTH = 110;

/** A block that is false or empty is left out. */
export const page = (title: string, source: string, blocks: unknown[]): string =>
  `${[
    `<!-- Generated from ${source}. Do not edit: CONTRIBUTING.md says how to regenerate it. -->`,
    `# ${title}`,
    ...blocks.flat(Infinity).filter(Boolean),
  ].join('\n\n')}\n`;

export const code = (text: string): string => `\`${text}\``;

export const codes = (texts: readonly string[]): string => texts.map(code).join(', ');

export const fenced = (language: string, text: string): string => `\`\`\`${language}\n${text}\n\`\`\``;

/** Descriptions are plain text, in which Markdown would take a * for emphasis and a <word> for a tag. */
export const escaped = (text: string): string =>
  text.replace(/`[^`]*`|[*<]/g, (found) => (found.length === 1 ? `\\${found}` : found));

export const sentence = (text: string): string =>
  escaped(text.replace(/^\w/, (first) => first.toUpperCase()).replace(/\.?$/, '.'));

/** Wraps the text, and puts `indent` before each line but the first. */
export function paragraph(text: string, indent = ''): string {
  const room = WIDTH - indent.length;
  const fullLine = new RegExp(`(?=.{${room + 1}})(.{1,${room}}) `, 'g');
  return text.replace(/\s+/g, ' ').replace(fullLine, `$1\n${indent}`);
}

export const bullets = (items: string[]): string =>
  items.map((item) => `- ${paragraph(item, '  ')}`).join('\n');

/** Leaves out a column that is empty, and aligns the others as the formatter would. */
export function table(headings: string[], rows: string[][]): string {
  if (rows.length === 0) return '';
  const isUsed = (_cell, column) => rows.some((row) => row[column]);
  const [head, ...body] = [headings, ...rows].map((cells) =>
    cells.filter(isUsed).map((cell) => cell.replaceAll('|', '\\|')),
  );
  const widths = head.map((heading, column) =>
    Math.max(heading.length, ...body.map((cells) => cells[column].length)),
  );
  return [head, widths.map((width) => '-'.repeat(width)), ...body]
    .map((cells) => `| ${cells.map((cell, column) => cell.padEnd(widths[column])).join(' | ')} |`)
    .join('\n');
}
