import type { Option } from 'commander';
import { controllerFlag, flag, pageFlags, qpsFlag, sourceFlags, switchFlag, wholeNumber } from '../flags.ts';
import type { CommandSpec } from './command.ts';
import { deletionStatesHelp, GENERATED_STATES_HELP } from './states-help.ts';

const queries = (): Promise<typeof import('../commands/queries.ts')> => import('../commands/queries.ts');
const namespaceOfObject = (): Option =>
  flag('-n, --namespace <name>', 'its namespace, if several have that name');
const statusFlag = (): Option => switchFlag('--status', 'show changes of status too');

export function queryCommands(): CommandSpec[] {
  return [
    {
      syntax: 'scan',
      description: 'find what is left behind: unused, orphaned, dangling and finished objects',
      options: [
        flag('-n, --namespace <name>', 'only this namespace'),
        flag('--kind <kind>', 'only this kind'),
        flag('--min-confidence <level>', 'high, medium or low').default('medium'),
        switchFlag('--suggest', 'print rules in DryRun mode for what was found'),
        ...sourceFlags(),
      ],
      example: 'sexton scan -n shop',
      load: async () => (await import('../commands/scan.ts')).scanCommand,
    },
    {
      syntax: 'status',
      description: 'say whether Sexton is healthy, what needs attention, and what to do',
      options: sourceFlags('wide'),
      notes: 'With -o wide, it also lists every kind that Sexton watches.',
      example: 'sexton status',
      load: async () => (await import('../commands/status.ts')).status,
    },
    {
      syntax: 'deletions',
      description: 'list what was deleted, by Sexton or by others, and what is about to be',
      options: [
        flag('--since <duration|time>', 'only what changed state since then'),
        flag('--until <duration|time>', 'and no later than then'),
        flag('--kind <kind>', 'only this kind'),
        flag('-n, --namespace <name>', 'only this namespace'),
        flag('--state <states>', 'only these states, such as held,failing; see below'),
        flag('--rule <name>', 'only this rule'),
        flag('--name <text>', 'only names that contain this'),
        flag('--actor <text>', 'only what a user whose name contains this chose to delete'),
        switchFlag('--cascade', 'with --actor, also what followed from those deletions'),
        switchFlag('--follow', 'keep running, and print each change as it comes'),
        ...pageFlags(),
        ...sourceFlags('csv'),
      ],
      notes: deletionStatesHelp(),
      example: 'sexton deletions --since 24h --kind deploy -n shop',
      load: async () => (await import('../commands/deletions.ts')).deletions,
    },
    {
      syntax: 'generated',
      description: 'list the objects that rules and controllers generate, with their states',
      options: [
        flag('--rule <name>', 'only this rule'),
        flag('-n, --namespace <name>', 'only this namespace'),
        flag('--state <states>', 'only these states, such as held,failing; see below'),
        ...pageFlags(),
        ...sourceFlags(),
      ],
      notes: GENERATED_STATES_HELP,
      example: 'sexton generated --state dry-run',
      load: async () => (await queries()).generated,
    },
    {
      syntax: 'why <kind/name|uid> [name]',
      description: 'explain why an object is gone, or why it is still there',
      options: [namespaceOfObject(), ...sourceFlags()],
      example: 'sexton why cm/checkout-routes -n edge',
      load: async () => (await queries()).why,
    },
    {
      syntax: 'history <kind/name|uid> [name]',
      description: "show an object's versions, as diffs",
      options: [namespaceOfObject(), statusFlag(), ...pageFlags('20'), ...sourceFlags()],
      example: 'sexton history deploy/web -n shop',
      load: async () => (await queries()).history,
    },
    {
      syntax: 'tree <kind/name|uid> [name]',
      description: 'show what an object depends on and what depends on it, now or in the past',
      options: [
        namespaceOfObject(),
        flag('--at <time|position>', "a time, a duration before now, or a record's number"),
        ...sourceFlags(),
      ],
      example: 'sexton tree deploy/web -n shop --at 2h',
      load: async () => (await queries()).tree,
    },
    {
      syntax: 'changes',
      description: 'list what was created, updated and deleted between two times',
      options: [
        flag('--since <duration|time>', "the earlier time, or a record's number").default('1h'),
        flag('--until <duration|time>', 'the later one (default: now)'),
        flag('-n, --namespace <name>', 'only this namespace'),
        flag('--kind <kind>', 'only this kind'),
        statusFlag(),
        ...sourceFlags(),
      ],
      example: 'sexton changes --since 1h -n shop',
      load: async () => (await queries()).changes,
    },
    {
      syntax: 'stuck',
      description: 'list what has been terminating for long, with what blocks it and the way out',
      options: [
        flag('-n, --namespace <name>', 'only this namespace'),
        flag('--for <duration>', 'how long it must have been terminating').default('1m'),
        ...sourceFlags(),
      ],
      example: 'sexton stuck -n shop',
      load: async () => (await queries()).stuck,
    },
    {
      syntax: 'at <time> [command...]',
      description: 'serve the cluster as it was to kubectl, k9s or any other client, for reading only',
      options: [flag('-n, --namespace <name>', "the kubeconfig's namespace"), ...sourceFlags()],
      example: 'sexton at 2h -- kubectl get pods -A',
      load: async () => (await import('../commands/at.ts')).at,
    },
    {
      syntax: 'restore [kind/name|uid] [name]',
      description: 'bring back a deleted object, a namespace as it once was, or what a teardown removed',
      options: [
        flag('-n, --namespace <name>', "the object's namespace; with no object, all that this one has lost"),
        flag('--at <time|position>', "as it was at a time, a duration before now, or a record's number"),
        flag('--teardown <number|last>', 'all that a teardown removed'),
        switchFlag('--cascade', 'also what went with the object'),
        flag('--identity <file>', 'the age private key for secret values that --seal-to encrypted'),
        switchFlag('--apply', 'create it, with your own rights; nothing is overwritten'),
        flag('--timeout <duration>', 'how long to wait for it all to be usable').default('30s'),
        qpsFlag(400, 'writes and reads a second, after a first burst of twice as many'),
        ...sourceFlags(),
      ],
      example: 'sexton restore -n shop --at 10m --identity key.txt --apply',
      load: async () => (await import('../commands/restore.ts')).restore,
    },
    {
      syntax: 'backtest [rules...]',
      description:
        'say what some rules, or new code for a controller, would have done to the recorded history',
      options: [
        controllerFlag('to compare with the code that ran'),
        flag('--since <duration|time>', 'as if they took effect then (default: at the start of the log)'),
        flag('--limit <count>', 'how many of each list to show as text (default: 50)').argParser(wholeNumber),
        ...sourceFlags(),
      ],
      example: 'sexton backtest rules/ --since 7d',
      load: async () => (await import('../commands/backtest.ts')).backtest,
    },
    {
      syntax: 'validate <rules...>',
      description: 'check rule files or folders; - is standard input',
      options: sourceFlags(),
      example: 'sexton validate rules/',
      load: async () => (await import('../commands/validate.ts')).validate,
    },
    {
      syntax: 'replay',
      description: 'check that the log is intact, and that every decision follows from it',
      options: [
        flag('--from <position>', 'check decisions from this record on').argParser(wholeNumber),
        flag('--to <position>', 'stop at this record').argParser(wholeNumber),
        controllerFlag('whose recorded runs to check too'),
        flag(
          '--expect-head <position:hash>',
          'a record and its hash, from status or export, that the log must still have',
        ),
        ...sourceFlags(),
      ],
      example: 'sexton replay --store postgres://sexton@db/sexton',
      load: async () => (await import('../commands/replay.ts')).replay,
    },
  ];
}
