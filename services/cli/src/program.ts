import { Command, type Option } from 'commander';
import { BUILD } from './build.ts';
import {
  flag,
  listFlag,
  outputFlag,
  pageFlags,
  protectionFlags,
  qpsFlag,
  ROLES,
  sourceFlags,
  storeFlags,
  switchFlag,
  wholeNumber,
} from './flags.ts';
import { withoutPasswords } from './text/printable.ts';

/** Takes the command's flags and then its arguments, and returns the exit code. */
type Handler = (flags: never, ...args: never[]) => Promise<number>;

/** Declares the commands. Each one's code is loaded only when it runs, which keeps `--help` quick. */
export function createProgram(onExit: (code: number) => void): Command {
  // A variable that is set and empty, as templates leave them, counts as not set.
  for (const [name, value] of Object.entries(process.env))
    if (name.startsWith('SEXTON_') && value === '') delete process.env[name];

  const program = new Command('sexton')
    .description('Records a Kubernetes cluster, cleans up what is left behind, and explains every deletion.')
    .version(BUILD)
    .exitOverride()
    .configureOutput({
      outputError: (text, write) => write(withoutPasswords(text).replace(/^error:/, 'sexton:')),
    });

  const command = (
    syntax: string,
    description: string,
    options: Option[],
    example: string,
    load: () => Promise<Handler>,
  ): void => {
    const declared = program
      .command(syntax)
      .description(description)
      .addHelpText('after', `\nExample:\n  ${example}`);
    for (const option of options) declared.addOption(option);
    declared.action(async () => {
      preferFlagToVariable(declared, 'store', 'server');
      onExit(await (await load())(declared.opts() as never, ...(declared.processedArgs as never[])));
    });
  };

  command(
    'run',
    'record the cluster, and enforce the rules',
    [
      ...storeFlags(),
      flag('--redis <url>', 'Redis or Valkey for the job queue (default: a queue in this process)'),
      listFlag('--rules <file|dir>', 'rule files, beside any rules in the cluster'),
      listFlag('--watch <kinds>', 'kinds to record (default: all but Events and Leases)'),
      listFlag('--namespaces <names>', 'record only these namespaces (default: all)'),
      listFlag('--redact <kind:path>', 'more fields to keep out of the store'),
      ...protectionFlags(),
      flag('--own-namespace <name>', "where Sexton is installed, and so protected (default: its pod's)"),
      listFlag('--roles <roles>', `what this process does (default: ${ROLES.join(',')})`),
      flag('--listen <host:port>', 'where to serve the API, metrics and probes (default: 127.0.0.1:7171)'),
      flag('--tls-cert <file>', 'serve HTTPS with this certificate'),
      flag('--tls-key <file>', 'and this key'),
      flag('--audit-token-file <file>', "take the API server's audit events at /audit, under this token"),
      qpsFlag(),
      flag('--watch-timeout <duration>', 'how soon a dead watch connection is noticed').default('30s'),
      flag('--log-level <level>', 'the least that is logged')
        .choices(['debug', 'info', 'warn'])
        .default('info'),
      outputFlag(),
    ],
    'sexton run --context staging --rules rules/ --watch deploy,cm',
    async () => (await import('./commands/run.ts')).run,
  );
  command(
    'demo',
    'play a short story on a throwaway local control plane',
    [
      flag('--record <file>', 'save the log as the recording that the demo falls back on').hideHelp(),
      outputFlag(),
    ],
    'sexton demo',
    async () => (await import('./demo/demo.ts')).demo,
  );
  const questions = (): Promise<typeof import('./commands/questions.ts')> =>
    import('./commands/questions.ts');
  command(
    'status',
    'say whether Sexton can be trusted right now, and if not, what to do',
    sourceFlags(),
    'sexton status',
    async () => (await questions()).status,
  );
  command(
    'deletions',
    'list what was deleted, and what is about to be',
    [
      flag('--since <duration|time>', 'only what changed state since then'),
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
    async () => (await import('./commands/deletions.ts')).deletions,
  );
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
  );
  const namespaceOfObject = (): Option =>
    flag('-n, --namespace <name>', 'its namespace, if several have that name');
  command(
    'why <kind/name|uid> [name]',
    'explain why an object is gone, or why it is still there',
    [namespaceOfObject(), ...sourceFlags()],
    'sexton why cm/checkout-routes -n edge',
    async () => (await questions()).why,
  );
  command(
    'history <kind/name|uid> [name]',
    "show an object's versions, as diffs",
    [namespaceOfObject(), ...pageFlags('20'), ...sourceFlags()],
    'sexton history deploy/web -n shop',
    async () => (await questions()).history,
  );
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
  );
  command(
    'ingest-audit <files...>',
    'learn who deleted what from audit logs; - is standard input',
    sourceFlags(),
    'sexton ingest-audit /var/log/kubernetes/audit*.log*',
    async () => (await import('./commands/ingest-audit.ts')).ingestAudit,
  );
  const controls = (): Promise<typeof import('./commands/controls.ts')> => import('./commands/controls.ts');
  command(
    'approve [uid...]',
    'show what is held for approval, ask, and release exactly that',
    [
      flag('--rule <name>', 'all that this rule holds, and reset its budget'),
      switchFlag('-y, --yes', 'do not ask'),
      switchFlag('--dry-run', 'only show what it would release'),
      ...sourceFlags(),
    ],
    'sexton approve --rule preview-leftovers',
    async () => (await controls()).approve,
  );
  command(
    'pause',
    'stop all writes, in every process, until resume',
    [flag('--note <text>', 'why, for whoever finds it paused'), ...sourceFlags()],
    'sexton pause --note "migrating the shop namespace"',
    async () => (await controls()).pause,
  );
  command('resume', 'end a pause', sourceFlags(), 'sexton resume', async () => (await controls()).resume);
  command(
    'teardown',
    'remove the objects of some manifests, in the right order and with a record',
    [
      listFlag(
        '-f, --filename <file|dir|->',
        'manifests, as for kubectl; - is standard input',
      ).makeOptionMandatory(),
      switchFlag('-R, --recursive', 'read the folders in a folder too'),
      flag('-n, --namespace <name>', "for manifests that name none (default: the context's)"),
      switchFlag('--dry-run', 'only show the plan'),
      switchFlag('-y, --yes', 'do not ask'),
      switchFlag(
        '--delete-extras',
        'agree that a Namespace or a CRD takes objects that are not in the input',
      ),
      flag('--timeout <duration>', 'how long to wait, in all').default('5m'),
      ...protectionFlags(),
      qpsFlag(200),
      ...storeFlags(),
      outputFlag(),
    ],
    'helm get manifest my-operator -n ops | sexton teardown -f - -n ops',
    async () => (await import('./commands/teardown.ts')).teardown,
  );
  command(
    'release-finalizers',
    "take Sexton's finalizer off every object, for an uninstall",
    [
      listFlag('--kinds <kinds>', 'look only at these (default: every kind)'),
      switchFlag('-y, --yes', 'do not ask'),
      switchFlag('--dry-run', 'only list the objects that have it'),
      qpsFlag(),
      ...storeFlags(),
      outputFlag(),
    ],
    'sexton release-finalizers --context staging',
    async () => (await import('./commands/release-finalizers.ts')).releaseFinalizers,
  );
  command(
    'replay',
    'check the log, and every decision in it, with no cluster',
    [
      flag('--from <position>', 'check decisions from this record on').argParser(wholeNumber),
      flag('--to <position>', 'stop at this record').argParser(wholeNumber),
      ...sourceFlags(),
    ],
    'sexton replay --store postgres://sexton@db/sexton',
    async () => (await questions()).replay,
  );
  command(
    'rebuild',
    'make the projections again from the log',
    [...storeFlags(), outputFlag()],
    'sexton rebuild',
    async () => (await import('./commands/rebuild.ts')).rebuild,
  );
  command(
    'validate <rules...>',
    'check rule files or folders; - is standard input',
    sourceFlags(),
    'sexton validate rules/',
    async () => (await import('./commands/validate.ts')).validate,
  );
  command(
    'crds',
    'print the CustomResourceDefinitions for rules',
    [outputFlag()],
    'sexton crds | kubectl apply -f -',
    async () => (await import('./commands/crds.ts')).crds,
  );
  return program;
}

/** Of two flags that exclude each other, one on the command line beats a variable for the other. */
function preferFlagToVariable(command: Command, a: string, b: string): void {
  for (const [given, other] of [
    [a, b],
    [b, a],
  ] as const) {
    if (command.getOptionValueSource(given) === 'cli' && command.getOptionValueSource(other) === 'env') {
      command.setOptionValue(other, undefined);
    }
  }
}
