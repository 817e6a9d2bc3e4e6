import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { readRuleFiles } from '@sexton/model';
import { expect, test } from 'vitest';
import { createProgram } from '../../services/cli/src/program.ts';
import { chartValuesPage } from '../manual/chart-values.ts';
import { commandsPage, exampleOf } from '../manual/commands.ts';
import { metricsPage } from '../manual/metrics.ts';
import { routesPage } from '../manual/routes.ts';
import { ruleFieldsPage } from '../manual/rule-fields.ts';
import { blocksOf, PAGES } from '../support/manual.ts';

const read = (file) => readFileSync(file, 'utf8');
const proseOf = (page) => read(page).replace(/^```[\s\S]*?^```$/gm, '');
const anchorsOf = (page) =>
  proseOf(page)
    .match(/(?<=^#+ ).*/gm)
    .map((title) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    );
const { commands } = createProgram('sexton', () => {});

/** Each use of the command in some lines of shell, as its words. */
const usesIn = (script) =>
  [...script.replaceAll('\\\n', ' ').matchAll(/(?:^ *|\$ |[|&] |\(|-- )sexton ([a-z][^|&#>)\n]*)/gm)].map(
    ([, rest]) => rest.match(/"[^"]*"|'[^']*'|\S+/g),
  );

/** Parses, and runs nothing. */
function expectToParse(words) {
  const program = createProgram('sexton', () => {});
  for (const command of [program, ...program.commands]) command.configureOutput({ outputError() {} });
  for (const command of program.commands) command.action(() => {});
  expect(() => program.parse(words, { from: 'user' }), words.join(' ')).not.toThrow();
}

test.each(PAGES)('%s links only to what exists', (page) => {
  for (const [link, path, anchor] of proseOf(page).matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)) {
    const target = path ? join(dirname(page), path) : page;
    expect(existsSync(target), link).toBe(true);
    if (anchor) expect(anchorsOf(target), link).toContain(anchor);
  }
});

test('the README lists every page', () => {
  for (const name of readdirSync('docs').filter((each) => each !== 'reference'))
    expect(read('README.md')).toContain(`(docs/${name})`);
});

test('the reference lists each of its pages', () => {
  for (const name of readdirSync('docs/reference'))
    expect(read('docs/reference.md')).toContain(`(reference/${name})`);
});

test.each([
  ['commands', commandsPage],
  ['rule-fields', ruleFieldsPage],
  ['routes', routesPage],
  ['metrics', metricsPage],
  ['chart-values', chartValuesPage],
])('reference/%s.md is up to date (-u rewrites it)', (name, generate) =>
  expect(generate()).toMatchFileSnapshot(`../../docs/reference/${name}.md`),
);

test("the manual's commands parse, and its rules are valid", () => {
  const blocks = PAGES.flatMap(blocksOf);
  const uses = blocks.flatMap(({ language, text }) =>
    usesIn(language === 'sh' ? text : (text.match(/^\$ .*\n/gm)?.join('') ?? '')),
  );
  const rules = blocks.filter(({ language, text }) => language === 'yaml' && /^kind: \w+Rule$/m.test(text));
  expect([uses.length > 30, rules.length > 1]).toEqual([true, true]);
  for (const words of uses) if (!words.includes('--help')) expectToParse(words);
  for (const { text } of rules) expect(readRuleFiles([{ file: 'example', text }]).errors).toEqual([]);
});

test.each(commands.map((command) => [command.name(), command]))(
  "%s's help has an example that parses",
  (name, command) => {
    const uses = usesIn(exampleOf(command));
    expect(uses.map(([first]) => first)).toContain(name);
    for (const words of uses) expectToParse(words);
  },
);
