import type { Entry, EntryOf, EntryType, LogRecord, RecordOf } from '@sexton/model';
import type { Tables } from '../tables/view.ts';
import * as attempts from './fold-attempts.ts';
import * as cluster from './fold-cluster.ts';
import * as commands from './fold-commands.ts';
import * as decisions from './fold-decisions.ts';
import * as leaders from './fold-leaders.ts';
import * as objects from './fold-objects.ts';
import * as reads from './fold-reads.ts';
import * as retention from './fold-retention.ts';
import * as rules from './fold-rules.ts';
import * as teardowns from './fold-teardowns.ts';
import * as writes from './fold-writes.ts';

type Fold<E extends Entry> = (tables: Tables, record: LogRecord<E>) => void;

const FOLDS: { readonly [Type in EntryType]: Fold<EntryOf<Type>> } = {
  'cluster-pinned': cluster.foldPin,
  'epoch-started': cluster.foldEpoch,
  settings: cluster.foldSettings,
  'rule-files': cluster.foldRuleFiles,
  discovery: cluster.foldDiscovery,
  'kind-discovered': cluster.foldKind,
  'kind-removed': cluster.foldKindRemoval,
  coverage: cluster.foldCoverage,
  'leader-elected': leaders.foldElection,
  'leader-resigned': leaders.foldResignation,
  'leader-lost': leaders.foldLoss,
  heartbeat: leaders.foldHeartbeat,
  step: leaders.foldStep,
  pass: leaders.foldPass,
  observed: objects.foldObserved,
  gone: objects.foldGone,
  read: reads.foldRead,
  listed: reads.foldLists,
  clock: reads.foldClock,
  audit: reads.foldAudit,
  pruned: retention.foldPruning,
  forgotten: retention.foldForgetting,
  paused: commands.foldPause,
  resumed: commands.foldResumption,
  approval: commands.foldApproval,
  rule: rules.foldRule,
  'rule-removed': rules.foldRuleRemoval,
  decision: foldDecision,
  attempt: attempts.foldAttempt,
  outcome: attempts.foldOutcome,
  teardown: teardowns.foldTeardown,
  'teardown-wave': teardowns.foldWave,
  'teardown-ended': teardowns.foldTeardownEnd,
};

/** The decisions of a restore and a release leave nothing standing. */
function foldDecision(tables: Tables, record: RecordOf<'decision'>): void {
  const { entry } = record;
  if (entry.controller === 'cleanup') decisions.foldCleanupDecision(tables, { ...record, entry });
  else if (entry.controller === 'generate') writes.foldWriteDecision(tables, { ...record, entry });
  else if (entry.controller === 'teardown') teardowns.foldStepDecision(tables, entry);
}

/** Applies one record to the projections. Running, rebuilding and replaying all come through here. */
export function fold(tables: Tables, record: LogRecord): void {
  (FOLDS[record.entry.type] as Fold<Entry>)(tables, record);
}
