import type { Entry, EntryOf, EntryType, LogRecord, RecordOf } from '@sexton/model';
import { putRow, type Tables, updateRow, WHOLE } from '../tables/view.ts';
import { foldApproval } from './fold-approvals.ts';
import * as attempts from './fold-attempts.ts';
import * as cluster from './fold-cluster.ts';
import * as decisions from './fold-decisions.ts';
import * as leaders from './fold-leaders.ts';
import { foldDelivery, foldNotification } from './fold-notifications.ts';
import * as objects from './fold-objects.ts';
import * as reads from './fold-reads.ts';
import { foldReconciliation, foldResync } from './fold-reconciliations.ts';
import { foldForgetting } from './fold-retention.ts';
import * as rules from './fold-rules.ts';
import * as teardowns from './fold-teardowns.ts';
import * as writes from './fold-writes.ts';

type Fold<E extends Entry> = (tables: Tables, record: LogRecord<E>) => void;

const FOLDS: { readonly [Type in EntryType]: Fold<EntryOf<Type>> } = {
  'cluster-pinned': cluster.foldPin,
  'epoch-started': cluster.foldEpoch,
  settings: (tables, { entry: { type: _, ...settings } }) => updateRow(tables, 'cluster', WHOLE, settings),
  'rule-files': (tables, { entry }) => updateRow(tables, 'cluster', WHOLE, { ruleFileErrors: entry.errors }),
  discovery: (tables, { entry: { failures, version }, position }) =>
    updateRow(tables, 'cluster', WHOLE, {
      discoveryFailures: failures,
      serverVersion: version,
      discoveryPosition: position,
    }),
  'kind-discovered': (tables, { entry: { type: _, ...info } }) =>
    putRow(tables, 'kinds', { ...info, served: true }),
  'kind-removed': cluster.foldKindRemoval,
  coverage: cluster.foldCoverage,
  'leader-elected': (tables, record) => {
    leaders.foldElection(tables, record);
    foldResync(tables, record);
  },
  'leader-resigned': (tables, { entry, at }) =>
    updateRow(tables, 'leaders', entry.role, { active: false, heartbeatAt: at }),
  'leader-lost': (tables, { entry }) => updateRow(tables, 'leaders', entry.role, { active: false }),
  heartbeat: leaders.foldHeartbeat,
  step: leaders.foldStep,
  pass: (tables, { entry, at }) =>
    updateRow(tables, 'leaders', 'planner', { passAt: at, passDifferences: entry.differences }),
  observed: objects.foldObserved,
  sealed: (tables, { entry: { type: _, ...seal }, position }) =>
    putRow(tables, 'seals', { ...seal, position }),
  gone: objects.foldGone,
  read: reads.foldRead,
  listed: reads.foldLists,
  clock: reads.foldClock,
  audit: reads.foldAudit,
  pruned: (tables, { entry: { cut }, position, at }) =>
    tables.set('prunings', WHOLE, [{ position, at, cut }]),
  forgotten: foldForgetting,
  paused: (tables, { entry: { by, note }, position, at }) =>
    tables.set('pauses', WHOLE, [{ position, at, by, note }]),
  resumed: (tables) => tables.set('pauses', WHOLE, []),
  approval: foldApproval,
  rule: rules.foldRule,
  'rule-removed': rules.foldRuleRemoval,
  decision: foldDecision,
  attempt: attempts.foldAttempt,
  outcome: attempts.foldOutcome,
  notification: foldNotification,
  delivery: foldDelivery,
  teardown: teardowns.foldTeardown,
  'teardown-wave': teardowns.foldWave,
  'teardown-ended': teardowns.foldTeardownEnd,
};

/** The decisions of a restore and a release change no projection. */
function foldDecision(tables: Tables, record: RecordOf<'decision'>): void {
  const { entry } = record;
  if (entry.controller === 'cleanup') decisions.foldCleanupDecision(tables, { ...record, entry });
  else if (entry.controller === 'generate') writes.foldWriteDecision(tables, { ...record, entry });
  else if (entry.controller === 'reconcile') foldReconciliation(tables, { ...record, entry });
  else if (entry.controller === 'teardown') teardowns.foldStepDecision(tables, entry);
}

/** Applies one record to the projections. Running, rebuilding and replaying all come through here. */
export function fold(tables: Tables, record: LogRecord): void {
  (FOLDS[record.entry.type] as Fold<Entry>)(tables, record);
}
