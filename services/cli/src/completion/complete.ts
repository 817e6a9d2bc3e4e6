import type { Command } from 'commander';

/** The last line of an answer, as kubectl reads it. */
const DIRECTIVES = { files: ':0', noFiles: ':4' };
const TAKES_PATHS = /file|dir|rules/;

type Candidate = readonly [word: string, description?: string];

/** The completions of the last word: one a line, with a tab before its description. */
export function complete(program: Command, words: readonly string[]): string {
  const typed = words.at(-1) ?? '';
  const candidates = candidatesFor(program, words.slice(0, -1), typed);
  const lines = candidates?.filter(([word]) => word.startsWith(typed)).map((each) => each.join('\t')) ?? [];
  return `${[...lines, candidates ? DIRECTIVES.noFiles : DIRECTIVES.files].join('\n')}\n`;
}

/** Returns null where a path is expected, so that the shell completes it. */
function candidatesFor(program: Command, before: readonly string[], typed: string): Candidate[] | null {
  const isNaming = before.length === 0 || before.join(' ') === 'help';
  const command = isNaming ? program : program.commands.find((each) => each.name() === before[0]);
  if (!command) return [];
  const options = command.createHelp().visibleOptions(command);
  const open = options.find(
    ({ required, long, short }) => required && [long, short].includes(before.at(-1) ?? ''),
  );
  if (open) return TAKES_PATHS.test(open.flags) ? null : (open.argChoices ?? []).map((choice) => [choice]);
  if (typed.startsWith('-')) return options.map(({ long = '', description }) => [long, description]);
  if (isNaming) return program.commands.map((each) => [each.name(), each.description()]);
  return command.registeredArguments.some((argument) => TAKES_PATHS.test(argument.name())) ? null : [];
}
