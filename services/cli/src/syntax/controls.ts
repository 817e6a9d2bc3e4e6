import {
  flag,
  listFlag,
  outputFlag,
  protectionFlags,
  qpsFlag,
  sealFlag,
  sourceFlags,
  storeFlags,
  switchFlag,
} from '../flags.ts';
import type { CommandSpec } from './command.ts';

const controls = (): Promise<typeof import('../commands/controls.ts')> => import('../commands/controls.ts');

export function controlCommands(): CommandSpec[] {
  return [
    {
      syntax: 'approve [uid...]',
      description: 'show the deletions that wait for approval, ask, and let exactly those go ahead',
      options: [
        flag('--rule <name>', 'all that this rule holds, and reset its budget'),
        switchFlag('-y, --yes', 'do not ask'),
        switchFlag('--dry-run', 'only show what it would release'),
        ...sourceFlags(),
      ],
      example: 'sexton approve --rule preview-leftovers',
      load: async () => (await controls()).approve,
    },
    {
      syntax: 'pause',
      description: 'stop all writes, in every process, until resume',
      options: [flag('--note <text>', 'why, for whoever finds it paused'), ...sourceFlags()],
      example: 'sexton pause --note "migrating the shop namespace"',
      load: async () => (await controls()).pause,
    },
    {
      syntax: 'resume',
      description: 'end a pause',
      options: sourceFlags(),
      example: 'sexton resume',
      load: async () => (await controls()).resume,
    },
    {
      syntax: 'teardown',
      description:
        'remove the objects of some manifests or a Helm release, in the right order and with a record',
      options: [
        listFlag('-f, --filename <file|dir|->', 'manifests, as for kubectl; - is standard input'),
        flag('--release <name>', "a Helm release, read from Helm's own record"),
        switchFlag('-R, --recursive', 'read the folders in a folder too'),
        flag('-n, --namespace <name>', "for manifests that name none (default: the context's)"),
        switchFlag('--dry-run', 'only show the plan'),
        switchFlag('-y, --yes', 'do not ask'),
        switchFlag(
          '--delete-extras',
          'agree that a Namespace or a CRD takes objects that are not in the input',
        ),
        switchFlag('--keep-extras', "leave a release's hook objects, claims and CRDs, as Helm does"),
        switchFlag('--skip-hooks', 'go on though the chart has delete hooks, which are not run'),
        switchFlag('--strand-finalizers', 'remove a controller though objects that stay have its finalizers'),
        listFlag(
          '--installation <tool:name>',
          'also delete listed objects that belong to this installation, as in helm:shop/web',
        ),
        flag('--timeout <duration>', 'how long to wait, in all').default('5m'),
        sealFlag(),
        ...protectionFlags(),
        qpsFlag(400, 'deletes and reads a second, after a first burst of twice as many'),
        ...storeFlags(),
        outputFlag(),
      ],
      example: 'sexton teardown --release my-operator -n ops',
      load: async () => (await import('../commands/teardown.ts')).teardown,
    },
    {
      syntax: 'release-finalizers',
      description: "take Sexton's finalizer off every object, for an uninstall",
      options: [
        listFlag('--kinds <kinds>', 'look only at these (default: every kind)'),
        switchFlag('--ignore-unknown', 'pass over any of --kinds that the cluster no longer has'),
        switchFlag('--allow-unrecorded', 'go ahead with no record if the store cannot be used'),
        switchFlag('-y, --yes', 'do not ask'),
        switchFlag('--dry-run', 'only list the objects that have it'),
        qpsFlag(),
        ...storeFlags(),
        outputFlag(),
      ],
      example: 'sexton release-finalizers --context staging',
      load: async () => (await import('../commands/release-finalizers.ts')).releaseFinalizers,
    },
  ];
}
