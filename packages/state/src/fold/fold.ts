import type { Entry, EntryOf, EntryType, LogRecord } from '@sexton/model';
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
  decision: decisions.foldDecision,
  attempt: attempts.foldAttempt,
  outcome: attempts.foldOutcome,
  'write-decision': writes.foldWriteDecision,
  'write-attempt': writes.foldWriteAttempt,
  'write-outcome': writes.foldWriteOutcome,
  // What comes of these, the watch shows.
  release: () => {},
  'restore-attempt': () => {},
  'restore-outcome': () => {},
  teardown: teardowns.foldTeardown,
  'teardown-wave': teardowns.foldWave,
  'teardown-decision': teardowns.foldStepDecision,
  'teardown-ended': teardowns.foldTeardownEnd,
};

/** Applies one record to the projections. Running, rebuilding and replaying all come through here. */
export function fold(tables: Tables, record: LogRecord): void {
  (FOLDS[record.entry.type] as Fold<Entry>)(tables, record);
}
