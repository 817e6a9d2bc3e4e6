import { BUILD } from '@sexton/host';
import { Command } from 'commander';
import { controlCommands } from './syntax/controls.ts';
import { maintenanceCommands } from './syntax/maintenance.ts';
import { queryCommands } from './syntax/queries.ts';
import { runningCommands } from './syntax/running.ts';
import { setUpCommands } from './syntax/set-up.ts';
import { withoutPasswords } from './text/printable.ts';

/** The value of a misspelt flag may be a secret, as a receiver's URL is. */
const VALUE_OF_UNKNOWN = /^(error: unknown option '[^=']*)=[\s\S]*'/;

/** `name` is what the user typed to start it. */
export function createProgram(name: string, onExit: (code: number) => void): Command {
  // A variable that is set and empty, as templates leave them, counts as not set.
  for (const [variable, value] of Object.entries(process.env))
    if (variable.startsWith('SEXTON_') && value === '') delete process.env[variable];

  const program = new Command(name)
    .description(
      'Finds what is left behind in a Kubernetes cluster, removes it safely, explains any deletion, and can undo it.',
    )
    .version(BUILD)
    .exitOverride()
    .configureOutput({
      outputError: (text, write) =>
        write(
          withoutPasswords(text)
            .replace(VALUE_OF_UNKNOWN, "$1'")
            .replace(/^error:/, 'sexton:'),
        ),
    });

  const groups = {
    'Run:': runningCommands(),
    'Ask:': queryCommands(),
    'Act:': controlCommands(),
    'Look after the log:': maintenanceCommands(),
    'Set up:': setUpCommands(),
  };
  for (const [heading, declarations] of Object.entries(groups)) {
    for (const { syntax, description, options, notes, example, load } of declarations) {
      const declared = program
        .command(syntax)
        .helpGroup(heading)
        .description(description)
        .addHelpText('after', notes ? `\n${notes}` : '')
        .addHelpText('after', `\nExample:\n  ${example.replace(/(?<=^|[ (])sexton /g, `${name} `)}`);
      for (const option of options) declared.addOption(option);
      declared.action(async () => {
        preferFlagToVariable(declared, 'store', 'server');
        preferFlagToVariable(declared, 'server', 'store');
        onExit(await (await load())(declared.opts() as never, ...(declared.processedArgs as never[])));
      });
    }
  }
  return program;
}

/** When two flags exclude each other, the one on the command line overrides the other's variable. */
function preferFlagToVariable(command: Command, given: string, other: string): void {
  if (command.getOptionValueSource(given) === 'cli' && command.getOptionValueSource(other) === 'env')
    command.setOptionValue(other, undefined);
}
