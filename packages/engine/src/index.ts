export { closeAbandoned, isStillOpen, openAttempts } from './executor/open-attempts.ts';
export {
  CONTENDED,
  MAX_ROUNDS,
  RETRY,
  recordable,
  recordNotFound,
  recordOutcome,
  recordReread,
} from './executor/record-reply.ts';
export {
  type Cluster,
  type DeleteReply,
  type Discovery,
  EVERY_GROUP,
  type Expired,
  type ReadReply,
  type Watch,
  type WatchEvent,
  type WriteReply,
} from './ports/cluster.ts';
export type { Continuity, Witness } from './ports/continuity.ts';
export type { Consumer, Queue } from './ports/queue.ts';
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
} from './ports/store.ts';
export { NOT_A_READ, startEpochIfContradicted } from './reads/contradiction.ts';
export {
  type ClusterIdentity,
  identifyCluster,
  pinCluster,
  requireSameCluster,
} from './reads/identify-cluster.ts';
export { type FactsReply, listFacts, listWhole } from './reads/list-facts.ts';
export { areNews, listLive, recordLists } from './reads/live-lists.ts';
export { type LiveRead, type ReadPorts, readLive, recordRead } from './reads/live-read.ts';
export { observe, observeDeletion } from './reads/observe.ts';
export { IdleBackoff } from './runtime/idle-backoff.ts';
export { isOutage, lead, presenceOf, type Term, termLeaseOf } from './runtime/leader-election.ts';
export { RateLimiter } from './runtime/rate-limiter.ts';
export { retryRead } from './runtime/retry.ts';
export { TaskGroup, untilAborted } from './runtime/task-group.ts';
export { Wakeup } from './runtime/wakeup.ts';
