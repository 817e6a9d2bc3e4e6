import { flag, outputFlag, sourceFlags, storeFlags, switchFlag } from '../flags.ts';
import { command, type Declaration } from './command.ts';

export function upkeepCommands(): Declaration[] {
  return [
    command(
      'ingest-audit <files...>',
      'learn who deleted what from audit logs; - is standard input',
      sourceFlags(),
      'sexton ingest-audit /var/log/kubernetes/audit*.log*',
      async () => (await import('../commands/ingest-audit.ts')).ingestAudit,
    ),
    command(
      'export <file>',
      'write the log to one compressed file; - is standard output',
      [switchFlag('--force', 'replace the file if it exists'), ...sourceFlags()],
      'sexton export incident.sexton && sexton why deploy/web --store incident.sexton',
      async () => (await import('../commands/export.ts')).exportLog,
    ),
    command(
      'import <file>',
      'fill an empty store from an exported file; - is standard input',
      [...storeFlags(), outputFlag()],
      'sexton import all.sexton --store postgres://sexton@db/sexton',
      async () => (await import('../commands/import.ts')).importLog,
    ),
    command(
      'prune',
      'drop old records, and keep all that later ones rest on',
      [
        flag('--before <duration|time>', 'drop what is older than this').makeOptionMandatory(),
        switchFlag('-y, --yes', 'do not ask'),
        ...storeFlags(),
        outputFlag(),
      ],
      'sexton prune --before 30d',
      async () => (await import('../commands/prune.ts')).pruneLog,
    ),
    command(
      'rebuild',
      'make the projections again from the log',
      [...storeFlags(), outputFlag()],
      'sexton rebuild',
      async () => (await import('../commands/rebuild.ts')).rebuild,
    ),
  ];
}
