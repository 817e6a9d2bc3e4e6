import { flag, outputFlag, sourceFlags, storeFlags, switchFlag } from '../flags.ts';
import type { CommandSpec } from './command.ts';

export function maintenanceCommands(): CommandSpec[] {
  return [
    {
      syntax: 'ingest-audit <files...>',
      description: 'learn who deleted what from audit logs; - is standard input',
      options: sourceFlags(),
      example: 'sexton ingest-audit /var/log/kubernetes/audit*.log*',
      load: async () => (await import('../commands/ingest-audit.ts')).ingestAudit,
    },
    {
      syntax: 'export <file>',
      description: 'write the log to one compressed file; - is standard output',
      options: [switchFlag('--force', 'replace the file if it exists'), ...sourceFlags()],
      example: 'sexton export incident.sexton && sexton why deploy/web --store incident.sexton',
      load: async () => (await import('../commands/export.ts')).exportLog,
    },
    {
      syntax: 'import <file>',
      description: 'fill an empty store from an exported file; - is standard input',
      options: [...storeFlags(), outputFlag()],
      example: 'sexton import all.sexton --store postgres://sexton@db/sexton',
      load: async () => (await import('../commands/import.ts')).importLog,
    },
    {
      syntax: 'prune',
      description: 'drop old records, except those that later ones still need',
      options: [
        flag('--before <duration|time>', 'drop what is older than this').makeOptionMandatory(),
        switchFlag('-y, --yes', 'do not ask'),
        ...storeFlags(),
        outputFlag(),
      ],
      example: 'sexton prune --before 30d',
      load: async () => (await import('../commands/prune.ts')).pruneLog,
    },
    {
      syntax: 'rebuild',
      description: "compute the store's tables again from the log",
      options: [...storeFlags(), outputFlag()],
      example: 'sexton rebuild',
      load: async () => (await import('../commands/rebuild.ts')).rebuild,
    },
  ];
}
