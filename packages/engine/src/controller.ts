import type { ClosedGate, ListScope } from '@sexton/guards';
import type {
  AttemptOf,
  BackoffPolicy,
  ControllerName,
  DecisionOf,
  Entry,
  Identity,
  Instant,
  Json,
  ObjectName,
  RequestOf,
  VerdictOf,
} from '@sexton/model';
import type { ActiveRule, Row, Scan, View } from '@sexton/state';
import type { DeleteReply, WriteReply } from './ports/cluster-writer.ts';

/** What a controller is told about a write that has been answered. */
export type Reply = DeleteReply | WriteReply | { readonly type: 'called'; readonly result: Json };

/** A live read that the executor can make to open a gate. */
export type Read =
  | { readonly type: 'object'; readonly name: ObjectName }
  | { readonly type: 'lists'; readonly scopes: readonly ListScope[] };

/**
 * Decides what should happen to a subject, and never makes it happen. Every method is pure, so the
 * planner, the executor and replay all get the same answers from the same log.
 */
export interface Controller<Name extends ControllerName = ControllerName, Subject = unknown> {
  readonly name: Name;
  /** It is recorded with each decision. Replay passes the recorded one back as `version`. */
  readonly version: number;
  /** How long to wait after each failed attempt. */
  readonly backoff: BackoffPolicy;
  readonly runsWhilePaused?: boolean;
  /** For a controller that acts by itself. One without it acts only when a command gives it subjects. */
  readonly planning?: Planning<Name, Subject>;

  /** The subject that a record of this controller is about. */
  subjectOf(record: DecisionOf<Name> | AttemptOf<Name>): Subject;
  /** The executor carries out the first of these that is to act. */
  decide(view: View, subject: Subject, time: Instant, version: number): VerdictOf<Name>[];
  /** The effect that a verdict to act calls for. */
  requestFor(view: View, verdict: VerdictOf<Name>, version: number): RequestOf<Name> | null;
  /** What delays the attempt at this moment. Unlike a hold, it passes by itself and is not recorded. */
  gate?(view: View, verdict: VerdictOf<Name>, time: Instant, version: number): ClosedGate | null;
  /** The read that would open a closed gate, if there is one. */
  readFor?(view: View, verdict: VerdictOf<Name>, gate: ClosedGate): Read | undefined;
  /** A wait after a reply in place of the usual one. `count` is how many attempts in a row have had this aim. */
  waitMsAfter?(reply: Reply, count: number, random: number): number | undefined;
  /** A signature of how the API server changed what it was sent, if it did. `stored` is the redacted object. */
  changesByServer?(attempt: AttemptOf<Name>, stored: Json | undefined): string | null;
}

/** How the planner keeps a controller's decisions up to date. A decision stands until the next one replaces it. */
export interface Planning<Name extends ControllerName = ControllerName, Subject = unknown> {
  /** The table of its standing decisions, and the one that says which of them a worker owes an attempt. */
  readonly tables: {
    readonly standing: 'verdicts' | 'writes' | 'reconciliations';
    readonly owed?: 'deletions' | 'writes';
  };
  /** They say which objects each record can change a verdict on. */
  readonly sources: readonly Source[];

  /** The subject that stands for all of an object. */
  subjectFor(uid: string): Subject;
  /** Whether a rule gives it work. While none does and `remnants` find nothing, the planner skips it. */
  usesRule(rule: Row<'rules'>): boolean;
  /** The objects that it has to decide on even without a rule. */
  readonly remnants: readonly Scan[];
  /** Whether a verdict concludes something other than the standing decision, and so is worth a record. */
  isChanged(view: View, verdict: VerdictOf<Name>): boolean;
  /** The object whose live read is all that a verdict waits for. The planner tries that before it records the wait. */
  awaitedBy?(verdict: VerdictOf<Name>): ObjectName | undefined;
  /** The position of the standing decision, if it rests on the same evidence as this verdict. */
  decisionFor(view: View, verdict: VerdictOf<Name>): number | undefined;
  /** Whether the decision that an attempt cites is standing, and is to act on that version of the target. */
  standsBehind(view: View, attempt: AttemptOf<Name>): boolean;
  isOwed(view: View, subject: Subject): boolean;
  /** Asks for rows that the attempt will need, so that a worker loads them at once, and before it takes the log's lock. */
  preload?(view: View, verdict: VerdictOf<Name>): void;
  /** The gate as the standing decision finds it. The sweep uses it to leave out jobs that could do nothing. */
  gateOfOwed(view: View, row: Row<'deletions' | 'writes'>, time: Instant): ClosedGate | null;
}

/** A page of the log, without the records that no verdict depends on. */
export interface Changes {
  readonly entries: readonly Entry[];
  /** The objects whose delete was accepted. They count as terminating from that outcome on, before a watch shows it. */
  readonly deleted: readonly Identity[];
  /** The position before the first of them. */
  readonly after: number;
  readonly rules: readonly ActiveRule[];
}

export interface Source {
  /** The source is skipped while this finds nothing. */
  readonly onlyWhile?: Scan;
  /** The objects to decide on again, by uid or by scan. */
  affectedBy(changes: Changes, view: View): (string | Scan)[];
}
