import { sourceFlags } from '../../services/cli/src/flags.ts';
import { createProgram } from '../../services/cli/src/program.ts';
import { code, codes, fenced, page, paragraph, sentence, table } from './markdown.ts';

export function exampleOf(command): string {
  let help = '';
  command.configureOutput({ writeOut: (text) => (help += text) }).outputHelp();
  return help.split('Example:')[1].trim();
}

function rowOf({ flags, description, argChoices, defaultValue, mandatory }): string[] {
  const notes = [
    mandatory && 'Required.',
    argChoices && `One of ${codes(argChoices)}.`,
    defaultValue !== undefined && `Default: ${code(defaultValue)}.`,
  ];
  return [code(flags), [sentence(description), ...notes].filter(Boolean).join(' ')];
}

const flagTable = (options) => table(['Flag', 'Meaning'], options.map(rowOf));

const COMMON = sourceFlags();
const isCommon = (option) => COMMON.some((common) => rowOf(common).join() === rowOf(option).join());

function sectionOf(command) {
  const options = command.options.filter(({ hidden }) => !hidden);
  const common = options.filter(isCommon).map(({ long }) => long);
  return [
    `## ${command.name()}`,
    paragraph(sentence(command.description())),
    fenced('sh', exampleOf(command)),
    `Usage: ${code(`sexton ${command.name()} ${command.usage()}`)}`,
    flagTable(options.filter((option) => !isCommon(option))),
    common.length > 0 && paragraph(`[Common flags](#common-flags): ${codes(common)}.`),
  ];
}

export function commandsPage(): string {
  const { commands } = createProgram('sexton', () => {});
  return page('Commands', 'services/cli/src/syntax', [
    fenced('sh', 'sexton why --help'),
    paragraph(`This page has what each command's help says. [The command line](command-line.md) adds variables,
      exit codes and JSON output, and says more about the flags of \`run\`.`),
    table(
      ['Command', 'What it does'],
      commands.map((command) => [
        `[${code(command.name())}](#${command.name()})`,
        sentence(command.description()),
      ]),
    ),
    '## Common flags',
    'Most commands take these. Each command below says which.',
    flagTable(COMMON),
    commands.map(sectionOf),
  ]);
}
