import {
  flag,
  listFlag,
  outputFlag,
  protectionFlags,
  qpsFlag,
  sourceFlags,
  storeFlags,
  switchFlag,
} from '../flags.ts';
import { command, type Declaration } from './command.ts';

const controls = (): Promise<typeof import('../commands/controls.ts')> => import('../commands/controls.ts');

export function controlCommands(): Declaration[] {
  return [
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
    ),
    command(
      'pause',
      'stop all writes, in every process, until resume',
      [flag('--note <text>', 'why, for whoever finds it paused'), ...sourceFlags()],
      'sexton pause --note "migrating the shop namespace"',
      async () => (await controls()).pause,
    ),
    command('resume', 'end a pause', sourceFlags(), 'sexton resume', async () => (await controls()).resume),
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
        switchFlag('--strand-finalizers', 'remove a controller though objects that stay have its finalizers'),
        listFlag('--installation <tool:name>', "count this installation as the input's, as in helm:shop/web"),
        flag('--timeout <duration>', 'how long to wait, in all').default('5m'),
        ...protectionFlags(),
        qpsFlag(200),
        ...storeFlags(),
        outputFlag(),
      ],
      'helm get manifest my-operator -n ops | sexton teardown -f - -n ops',
      async () => (await import('../commands/teardown.ts')).teardown,
    ),
    command(
      'release-finalizers',
      "take Sexton's finalizer off every object, for an uninstall",
      [
        listFlag('--kinds <kinds>', 'look only at these (default: every kind)'),
        switchFlag('--ignore-unknown', 'pass over any of --kinds that the cluster no longer has'),
        switchFlag('--allow-unrecorded', 'go ahead with no record if the store cannot be used'),
        switchFlag('-y, --yes', 'do not ask'),
        switchFlag('--dry-run', 'only list the objects that have it'),
        qpsFlag(),
        ...storeFlags(),
        outputFlag(),
      ],
      'sexton release-finalizers --context staging',
      async () => (await import('../commands/release-finalizers.ts')).releaseFinalizers,
    ),
  ];
}
