import type { Option } from 'commander';
import { flag, pageFlags, qpsFlag, sourceFlags, switchFlag, wholeNumber } from '../flags.ts';
import { command, type Declaration } from './command.ts';

const questions = (): Promise<typeof import('../commands/questions.ts')> =>
  import('../commands/questions.ts');
const namespaceOfObject = (): Option =>
  flag('-n, --namespace <name>', 'its namespace, if several have that name');

export function questionCommands(): Declaration[] {
  return [
    command(
      'status',
      'say whether Sexton can be trusted right now, and if not, what to do',
      sourceFlags(),
      'sexton status',
      async () => (await import('../commands/status.ts')).status,
    ),
    command(
      'deletions',
      'list what was deleted, and what is about to be',
      [
        flag('--since <duration|time>', 'only what changed state since then'),
        flag('--until <duration|time>', 'and no later than then'),
        flag('--kind <kind>', 'only this kind'),
        flag('-n, --namespace <name>', 'only this namespace'),
        flag('--state <states>', 'only these states, such as held,failing'),
        flag('--rule <name>', 'only this rule'),
        flag('--name <text>', 'only names that contain this'),
        flag('--actor <text>', 'only what a user whose name contains this chose to delete'),
        switchFlag('--follow', 'go on, with each change as it comes'),
        ...pageFlags(),
        ...sourceFlags('csv'),
      ],
      'sexton deletions --since 24h --kind deploy -n shop',
      async () => (await import('../commands/deletions.ts')).deletions,
    ),
    command(
      'generated',
      'list what the GenerateRules want, and how each thing stands',
      [
        flag('--rule <name>', 'only this rule'),
        flag('-n, --namespace <name>', 'only this namespace'),
        flag('--state <states>', 'only these states, such as held,failing'),
        ...pageFlags(),
        ...sourceFlags(),
      ],
      'sexton generated --state dry-run',
      async () => (await questions()).generated,
    ),
    command(
      'why <kind/name|uid> [name]',
      'explain why an object is gone, or why it is still there',
      [namespaceOfObject(), ...sourceFlags()],
      'sexton why cm/checkout-routes -n edge',
      async () => (await questions()).why,
    ),
    command(
      'history <kind/name|uid> [name]',
      "show an object's versions, as diffs",
      [namespaceOfObject(), ...pageFlags('20'), ...sourceFlags()],
      'sexton history deploy/web -n shop',
      async () => (await questions()).history,
    ),
    command(
      'tree <kind/name|uid> [name]',
      "show an object's owners, dependents and downstreams, now or as they once stood",
      [
        namespaceOfObject(),
        flag('--at <time|position>', 'a record, a time, or a duration before now'),
        ...sourceFlags(),
      ],
      'sexton tree deploy/web -n shop --at 2h',
      async () => (await questions()).tree,
    ),
    command(
      'restore <kind/name|uid> [name]',
      'print a deleted object, ready to apply, or create it again',
      [
        namespaceOfObject(),
        switchFlag('--cascade', 'also what went with it'),
        switchFlag('--apply', 'create it, with your own rights; nothing is overwritten'),
        qpsFlag(),
        ...sourceFlags(),
      ],
      'sexton restore deploy/web -n shop --cascade --apply',
      async () => (await import('../commands/restore.ts')).restore,
    ),
    command(
      'backtest <rules...>',
      'say what some rules would have deleted, by the recorded history',
      [
        flag('--since <duration|time>', 'as if they took effect then (default: at the start of the log)'),
        flag('--limit <count>', 'how many of each list to show as text (default: 50)').argParser(wholeNumber),
        ...sourceFlags(),
      ],
      'sexton backtest rules/ --since 7d',
      async () => (await import('../commands/backtest.ts')).backtest,
    ),
    command(
      'validate <rules...>',
      'check rule files or folders; - is standard input',
      sourceFlags(),
      'sexton validate rules/',
      async () => (await import('../commands/validate.ts')).validate,
    ),
    command(
      'replay',
      'check the log, and every decision in it, with no cluster',
      [
        flag('--from <position>', 'check decisions from this record on').argParser(wholeNumber),
        flag('--to <position>', 'stop at this record').argParser(wholeNumber),
        flag('--expect-head <position:hash>', 'a head that you noted down, which the log must still have'),
        ...sourceFlags(),
      ],
      'sexton replay --store postgres://sexton@db/sexton',
      async () => (await questions()).replay,
    ),
  ];
}
