import {
  controllerFlag,
  DEFAULT_WATCH_TIMEOUT,
  flag,
  listFlag,
  outputFlag,
  protectionFlags,
  qpsFlag,
  ROLES,
  sealFlag,
  selectionFlags,
  storeFlags,
  switchFlag,
} from '../flags.ts';
import type { CommandSpec } from './command.ts';

export function runningCommands(): CommandSpec[] {
  return [
    {
      syntax: 'run',
      description: 'record the cluster, and enforce the rules',
      options: [
        ...storeFlags(),
        flag('--redis <url>', 'Redis or Valkey for the job queue (default: a queue in this process)'),
        flag('--redis-ca <file>', 'reach Redis only over TLS, and trust this authority'),
        listFlag('--rules <file|dir>', 'rule files, beside any rules in the cluster'),
        controllerFlag('to run'),
        ...selectionFlags(),
        listFlag('--redact <kind:path>', 'more fields to keep out of the store'),
        sealFlag(),
        ...protectionFlags(),
        flag('--own-namespace <name>', "where Sexton is installed, and so protected (default: its pod's)"),
        flag('--retain <duration>', 'prune what is older than this (default: keep everything)'),
        listFlag('--roles <roles>', `what this process does (default: ${ROLES.join(',')})`),
        flag('--listen <host:port>', 'where to serve the API, metrics and probes (default: 127.0.0.1:7171)'),
        flag(
          '--auth <mode>',
          'whether the API takes tokens (default: kubernetes, but none on loopback with no --base-path)',
        ).choices(['none', 'kubernetes']),
        flag('--base-path <path>', 'also serve everything under this path, for a proxy that passes it on'),
        flag('--tls-cert <file>', 'serve HTTPS with this certificate'),
        flag('--tls-key <file>', "the certificate's private key"),
        flag('--audit-token-file <file>', "take the API server's audit events at /audit, under this token"),
        flag('--notify-webhook <url>', 'post signed JSON here when something needs a person'),
        flag('--notify-secret-file <file>', 'the secret with which to sign that'),
        flag('--notify-slack <url>', "the same, as a message to Slack's incoming webhook"),
        switchFlag('--notify-deletions', 'tell of deletions too'),
        flag('--notify-expiring <duration>', 'tell this long ahead of what is to expire'),
        switchFlag('--events', 'write Kubernetes Events on objects and rules'),
        qpsFlag(),
        flag('--watch-timeout <duration>', 'how soon a dead watch connection is noticed').default(
          DEFAULT_WATCH_TIMEOUT,
        ),
        flag('--log-level <level>', 'the least that is logged')
          .choices(['debug', 'info', 'warn'])
          .default('info'),
        outputFlag(),
      ],
      example: 'sexton run --context staging --rules rules/ --watch deploy,cm',
      load: async () => (await import('../commands/run.ts')).run,
    },
    {
      syntax: 'console',
      description: 'serve the web console for a store or an exported file',
      options: [
        ...storeFlags(),
        flag('--listen <host:port>', 'where to serve it, on loopback').default('127.0.0.1:7172'),
        outputFlag(),
      ],
      example: 'sexton console --store incident.sexton',
      load: async () => (await import('../commands/console.ts')).serveConsole,
    },
    {
      syntax: 'demo',
      description: 'show scan, delete, why and undo on a throwaway local cluster',
      options: [
        flag('--serve', 'stay, and serve the console, even with no terminal'),
        flag('--record <file>', 'save the log as the recording that the demo falls back on').hideHelp(),
        outputFlag(),
      ],
      example: 'sexton demo',
      load: async () => (await import('../demo/demo.ts')).demo,
    },
  ];
}
