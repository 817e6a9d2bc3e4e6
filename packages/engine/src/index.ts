export type { Changes, Controller, Source } from './controller.ts';
export { toAttempt, toDecision } from './entries.ts';
export { closedGateFor } from './executor/admit.ts';
export { closeAttemptsInTheWay, executeWithRetries, type Retried, runCommand } from './executor/command.ts';
export { type Execution, Executor, type ExecutorFactory, type ExecutorPorts } from './executor/executor.ts';
export { openAttempts, whilePresent } from './executor/open-attempts.ts';
export type { TargetReader } from './executor/target-reader.ts';
export { decisionsDue } from './planning/decisions-due.ts';
export type { PlannerContext } from './planning/planner-context.ts';
export { Stepper } from './planning/planning-step.ts';
export { Sweep } from './planning/sweep.ts';
export {
  type Cluster,
  type Discovery,
  EVERY_GROUP,
  type Expired,
  type Watch,
  type WatchEvent,
} from './ports/cluster.ts';
export type { ClusterWriter, WriteReply } from './ports/cluster-writer.ts';
export type { Continuity, Witness } from './ports/continuity.ts';
export type {
  CallResult,
  ControllerCode,
  Invocation,
  ReconcileContext,
  ReconcileFailure,
} from './ports/controller-code.ts';
export type { Consumer, Queue } from './ports/queue.ts';
export type { Notification, Receiver } from './ports/receiver.ts';
export type { Caller, LiveNamespace, Reviewer, Right } from './ports/reviewer.ts';
export type { Clock, Logger, OnProgress, Runtime } from './ports/runtime.ts';
export type {
  Appender,
  Cursor,
  Lease,
  LogChunk,
  LogSource,
  Rebuild,
  RecordQuery,
  RecordSource,
  Slicing,
  Snapshot,
  Store,
  StoreReader,
  Truncation,
  VersionBound,
} from './ports/store.ts';
export { NOT_A_READ, startEpochIfContradicted } from './reads/contradiction.ts';
export { evaluateAtHead } from './reads/evaluate-at-head.ts';
export {
  type ClusterIdentity,
  identifyCluster,
  pinCluster,
  requireSameCluster,
} from './reads/identify-cluster.ts';
export { type FactsReply, listFacts, listWhole } from './reads/list-facts.ts';
export { areNews, listLive, recordLists } from './reads/live-lists.ts';
export { type LiveRead, readLive, recordRead } from './reads/live-read.ts';
export { type Absent, type ClusterPorts, type Found, ObjectFinder } from './reads/object-finder.ts';
export { observe, observeDeletion, recordNotFound } from './reads/observe.ts';
export { recordAt, recordsOfType } from './reads/records.ts';
export { Batcher } from './runtime/batcher.ts';
export { IdleBackoff } from './runtime/idle-backoff.ts';
export { isOutage, lead, type Term, termLeaseOf } from './runtime/leader-election.ts';
export { COMMAND_PACE, RateLimiter } from './runtime/rate-limiter.ts';
export { retryRead } from './runtime/retry.ts';
export { TaskGroup, untilAborted } from './runtime/task-group.ts';
export { Wakeup } from './runtime/wakeup.ts';
