import {
  clusterFlags,
  controllerFlag,
  flag,
  listFlag,
  outputFlag,
  selectionFlags,
  switchFlag,
} from '../flags.ts';
import type { CommandSpec } from './command.ts';

export function setUpCommands(): CommandSpec[] {
  return [
    {
      syntax: 'crds',
      description: 'print the CustomResourceDefinitions for rules',
      options: [outputFlag()],
      example: 'sexton crds | kubectl apply -f -',
      load: async () => (await import('../commands/crds.ts')).crds,
    },
    {
      syntax: 'rbac',
      description:
        "print the roles that Sexton needs for a cluster's kinds and some rules, and a viewer role",
      options: [
        listFlag('--rules <file|dir>', 'grant the writes that these call for, if they are enforced'),
        controllerFlag('to grant the same for'),
        flag('--service-account <namespace/name>', 'whom to grant it to').default('sexton/sexton'),
        switchFlag('--read-secrets', 'grant reading Secrets too'),
        switchFlag('--events', 'grant writing Events too'),
        ...selectionFlags(),
        ...clusterFlags(),
        outputFlag(),
      ],
      example: 'sexton rbac --rules rules/ | kubectl apply -f -',
      load: async () => (await import('../commands/rbac.ts')).rbac,
    },
    {
      syntax: 'completion <shell>',
      description: 'print the completion script for bash, zsh or fish',
      options: [],
      example: 'source <(sexton completion bash)',
      load: async () => (await import('../completion/scripts.ts')).printScript,
    },
  ];
}
