import type { z } from 'zod';
import { attemptRow } from './attempt-row.ts';
import * as generation from './generation-rows.ts';
import { outboxRow, topicRow } from './notification-rows.ts';
import * as rows from './rows.ts';
import * as teardown from './teardown-rows.ts';

export interface TableSpec<R = Record<string, unknown>> {
  readonly schema: z.ZodType<R>;
  /** The column by which rows are read and replaced together; null for a table read whole. */
  readonly partition: string | null;
  /** The primary key. */
  readonly key: readonly string[];
}

function table<R>(
  schema: z.ZodType<R>,
  partition: (keyof R & string) | null,
  ...rest: (keyof R & string)[]
): TableSpec<R> {
  return { schema, partition, key: partition === null ? rest : [partition, ...rest] };
}

/**
 * Raise it with the first change after a release to a row's schema, or to how a record is folded. A store's
 * projections are then rebuilt from its log. The rows of older snapshots need an entry in `upgrades.ts`.
 */
export const PROJECTION_VERSION = 2;

/** The projections. docs/reference/tables.md describes each. */
export const TABLES = {
  cluster: table(rows.clusterRow, null, 'authority'),
  pauses: table(rows.pauseRow, null, 'position'),
  clocks: table(rows.clockRow, null, 'position'),
  prunings: table(rows.pruningRow, null, 'position'),
  leaders: table(rows.leaderRow, 'role'),
  kinds: table(rows.kindRow, null, 'kind'),
  coverage: table(rows.coverageRow, null, 'kind', 'namespace'),
  gaps: table(rows.gapRow, 'position'),
  rules: table(rows.ruleRow, null, 'name'),
  objects: table(rows.objectRow, 'uid'),
  bodies: table(rows.bodyRow, 'uid'),
  seals: table(rows.sealRow, 'uid'),
  names: table(rows.nameRow, 'address'),
  ownership: table(rows.ownerRow, 'uid', 'ownerUid'),
  object_references: table(rows.referenceRow, 'uid', 'key'),
  policies: table(rows.policyRow, 'uid'),
  verdicts: table(rows.verdictRow, 'uid', 'rule'),
  downstreams: table(rows.downstreamRow, 'uid', 'rule'),
  reads: table(rows.readRow, 'address'),
  lists: table(rows.listRow, 'namespace', 'kind'),
  fights: table(rows.fightRow, 'address'),
  attempts: table(attemptRow, 'uid', 'slot'),
  budgets: table(rows.budgetRow, 'rule'),
  outcomes: table(rows.outcomeRow, 'rule', 'outcome'),
  deletions: table(rows.deletionRow, 'uid'),
  transitions: table(rows.deletionRow, 'position'),
  audits: table(rows.auditRow, 'id'),
  triggers: table(generation.triggerRow, 'uid'),
  generated: table(generation.generatedRow, 'uid'),
  writes: table(generation.writeRow, 'uid', 'slot'),
  reconciliations: table(generation.reconciliationRow, 'uid', 'rule'),
  dependencies: table(generation.dependencyRow, 'uid', 'rule', 'key'),
  resyncs: table(generation.resyncRow, null, 'position'),
  topics: table(topicRow, 'topic'),
  outbox: table(outboxRow, 'position', 'receiver'),
  teardowns: table(teardown.teardownRow, 'position'),
  teardown_steps: table(teardown.teardownStepRow, 'uid', 'teardown'),
} as const;

export type TableName = keyof typeof TABLES;
export type Row<Name extends TableName> = Readonly<z.infer<(typeof TABLES)[Name]['schema']>>;

export const TABLE_NAMES = Object.keys(TABLES) as TableName[];
