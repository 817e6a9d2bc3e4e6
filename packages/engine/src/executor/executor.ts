import type { ClosedGate } from '@sexton/guards';
import {
  type Attempt,
  batchesOf,
  type ControllerName,
  digText,
  type Failure,
  isFailure,
  type JsonObject,
  type KindInfo,
  type OpenedValues,
  type Outcome,
  RULE_KINDS,
  type RuleStatus,
  SEND_WITHIN_MS,
  type Target,
  type VerdictOf,
} from '@sexton/model';
import type { Controller, Reply } from '../controller.ts';
import type { ClusterWriter, PatchReply, WriteReply } from '../ports/cluster-writer.ts';
import type { ControllerCode } from '../ports/controller-code.ts';
import type { Store } from '../ports/store.ts';
import type { ReadPorts } from '../reads/live-read.ts';
import { isOutage } from '../runtime/leader-election.ts';
import { type Admission, type Admitted, admit } from './admit.ts';
import { GateReads } from './gate-reads.ts';
import { recordOutcome } from './record-outcome.ts';
import { send } from './send.ts';
import { SendWindow } from './send-window.ts';
import { SourceReads } from './source-reads.ts';
import { type TargetReader, watchedReader } from './target-reader.ts';

/** After this many conflicts in a row, the object is left alone for a while. */
const MAX_ROUNDS = 5;
const OUTCOME_RETRY_MS = 500;

const EVENTS: KindInfo = {
  kind: 'Event',
  version: 'v1',
  plural: 'events',
  namespaced: true,
  shortNames: [],
  categories: [],
  verbs: [],
};

const CONTENDED: Failure = {
  type: 'failed',
  reason: 'contended',
  message: 'The object keeps changing between the read and the request.',
};
const NOT_SENT: Failure = {
  type: 'failed',
  reason: 'throttled',
  message: 'It was not sent, as the server had just asked for a wait.',
};
const NAME_TAKEN: Failure = { type: 'failed', reason: 'contended', message: 'Another object has this name.' };

export interface ExecutorPorts extends ReadPorts {
  readonly store: Pick<Store, 'append' | 'read' | 'lease' | 'isLeased' | 'writer'>;
  readonly random: () => number;
  /** The users' controllers, whose resources it calls. */
  readonly code?: readonly ControllerCode[];
}

/** Makes an executor for a cluster. Whoever has this can send only what a controller decides and the log records. */
export type ExecutorFactory = (ports: Omit<ExecutorPorts, 'cluster'>) => Executor;

export interface ExecuteOptions<Subject = unknown> {
  /** Once it aborts, no attempt starts. One that has started is seen through. */
  readonly signal: AbortSignal;
  readonly reader?: TargetReader<Subject>;
  /** How many times the caller has tried this, including now. */
  readonly tries?: number;
  /** For a create that cites sealed values. They go into the request, and into no record. */
  readonly opened?: OpenedValues | undefined;
}

/** What became of one subject. */
export type Execution =
  | { readonly type: 'sent'; readonly attempt: Attempt; readonly reply: Reply; readonly outcome: Outcome }
  | { readonly type: 'held'; readonly verdict: VerdictOf }
  | { readonly type: 'nothing-to-do' }
  /** A gate is closed, or the signal has aborted. */
  | { readonly type: 'later'; readonly gate?: ClosedGate }
  /** The target had changed, and reading it again failed. */
  | { readonly type: 'unreadable'; readonly failure: Failure };

interface Job extends ExecuteOptions {
  readonly controller: Controller;
  readonly reader: TargetReader;
}

/**
 * The only code that sends a write to the cluster. It commits an attempt, sends it within the deadline,
 * and commits the outcome. After a conflict it reads the target, and has the controller decide again.
 */
export class Executor {
  readonly ports: ExecutorPorts;
  readonly #writer: ClusterWriter;
  readonly #gateReads: GateReads;
  readonly #window: SendWindow;
  readonly #sourceReads: SourceReads;

  constructor(ports: ExecutorPorts, writer: ClusterWriter) {
    this.ports = ports;
    this.#writer = writer;
    this.#gateReads = new GateReads(ports);
    this.#sourceReads = new SourceReads(ports.cluster);
    this.#window = new SendWindow(ports.clock);
  }

  /**
   * As many subjects as the rate limit lets out at once are decided together, and their attempts are committed
   * together. From there each goes its own way, so that a slow reply holds up no other.
   */
  execute<Subject>(
    controller: Controller<ControllerName, Subject>,
    subjects: readonly Subject[],
    options: ExecuteOptions<Subject>,
  ): Promise<Execution>[] {
    const job = { ...options, controller, reader: options.reader ?? watchedReader(this.ports) };
    return [...batchesOf(subjects, this.ports.rateLimiter.burst)].flatMap((batch) => {
      const admissions = this.#admitTogether(job, batch);
      return batch.map(async (subject, index) => this.#proceed(job, subject, (await admissions)[index], 1));
    });
  }

  /** Creates an Event, or counts one more in one that it has written. Like a rule's status, it says only what the log does, and has no record. */
  writeEvent(event: JsonObject, written?: Omit<Target, 'kind' | 'namespace'>): Promise<WriteReply> {
    const [namespace = '', name = ''] = ['namespace', 'name'].map((field) =>
      digText(event, 'metadata', field),
    );
    if (!written)
      return this.#writer.create(EVENTS, { kind: EVENTS.kind, namespace, name }, event, SEND_WITHIN_MS);
    const changes = ['count', 'lastTimestamp', 'message'].map(
      (field) => ({ op: 'add', path: `/${field}`, value: event[field] ?? null }) as const,
    );
    return this.#writer.patch(EVENTS, { kind: EVENTS.kind, namespace, ...written }, changes, SEND_WITHIN_MS);
  }

  /** It has no record before it. It changes only Sexton's own rules, and says only what the log does. */
  writeRuleStatus(
    info: KindInfo,
    rule: Target,
    status: RuleStatus,
    signal: AbortSignal,
  ): Promise<PatchReply> {
    if (!RULE_KINDS.includes(info.kind)) throw new Error(`A ${info.kind} is not a rule.`);
    return this.#writer.patchStatus(info, rule, status, signal);
  }

  async #admitTogether(
    { controller, reader, signal }: Job,
    subjects: readonly unknown[],
  ): Promise<Admission[]> {
    const { rateLimiter, store } = this.ports;
    if (!(await rateLimiter.turn(signal, { requests: subjects.length }))) return [];
    const admissions = await store.append((log) =>
      subjects.map((subject, index) =>
        admit(log, controller, subject, reader.kindOf, { findsLapsing: index === 0 }),
      ),
    );
    rateLimiter.giveBack(admissions.filter(({ type }) => type !== 'admitted').length);
    return admissions;
  }

  async #proceed(
    job: Job,
    subject: unknown,
    admission: Admission | undefined,
    round: number,
  ): Promise<Execution> {
    if (!admission) return { type: 'later' };
    if (admission.type === 'admitted') {
      const { attempt, lapsing } = admission;
      const sending = this.#send(job, admission, round);
      // Whatever becomes of the renewal, the outcome is recorded first.
      if (lapsing)
        await Promise.all([sending, this.#gateReads.renew(lapsing, job.signal)]).finally(() => sending);
      const sent = await sending;
      return isTargetStale(attempt, sent.reply) ? this.#nextRound(job, subject, round, attempt.target) : sent;
    }
    if (admission.type !== 'gated') return admission;
    const { gate, read, verdict } = admission;
    if (round === MAX_ROUNDS || !(read || gate.reason === 'target-unverified'))
      return { type: 'later', gate };
    if (read) await this.#gateReads.make(read, job.signal);
    return this.#nextRound(job, subject, round, read ? undefined : verdict.target);
  }

  async #nextRound(job: Job, known: unknown, round: number, stale?: VerdictOf['target']): Promise<Execution> {
    const { controller, reader, signal } = job;
    const { rateLimiter, store } = this.ports;
    // The turn for the write comes first, so that no wait falls between a read and its use.
    if (!(await rateLimiter.turn(signal, { isUrgent: true }))) return { type: 'later' };
    const reread =
      stale?.uid && reader.reread
        ? await reader.reread(known, { ...stale, uid: stale.uid }, signal)
        : () => known;
    if (signal.aborted) return { type: 'later' };
    if (typeof reread !== 'function') {
      rateLimiter.slowDownAfter(reread);
      return { type: 'unreadable', failure: reread };
    }
    // The server may have asked for a wait since that turn, even in its reply to this read.
    if (rateLimiter.isSlowedDown && !(await rateLimiter.turn(signal))) return { type: 'later' };
    const [subject, admission] = await store.append((log) => {
      const subject = reread(log);
      return [subject, admit(log, controller, subject, reader.kindOf)] as const;
    });
    return this.#proceed(job, subject, admission, round + 1);
  }

  async #request({ opened }: Job, admitted: Admitted, hasWaited: boolean): Promise<Reply> {
    const { rateLimiter } = this.ports;
    if (hasWaited && rateLimiter.isSlowedDown)
      return { ...NOT_SENT, retryAfterMs: rateLimiter.slowedDownForMs };
    const { attempt, info, epoch } = admitted;
    const source =
      'copyOf' in attempt && attempt.copyOf
        ? await this.#sourceReads.read(info, attempt.copyOf, epoch)
        : undefined;
    const reply =
      source?.type === 'failed'
        ? source
        : await send(this.#writer, this.ports, admitted, { opened, source: source?.object });
    if (isFailure(reply)) rateLimiter.slowDownAfter(reply);
    return reply;
  }

  async #send(job: Job, admitted: Admitted, round: number): Promise<Execution & { readonly type: 'sent' }> {
    const { controller, signal, tries = 1 } = job;
    const { store, clock } = this.ports;
    const { attempt } = admitted;
    let reply = await this.#window.run((hasWaited) => this.#request(job, admitted, hasWaited));
    if (isTargetStale(attempt, reply) && attempt.effect === 'create') reply = NAME_TAKEN;
    if (isTargetStale(attempt, reply) && round === MAX_ROUNDS) reply = CONTENDED;

    const backoff = { tries, random: this.ports.random() };
    // The reply exists only in this process, so a worker waits out an outage to record it. A command reports the outage.
    for (; ; await clock.sleep(OUTCOME_RETRY_MS, signal)) {
      try {
        const outcome = await store.append((log) => recordOutcome(log, controller, admitted, reply, backoff));
        return { type: 'sent', attempt, reply, outcome };
      } catch (error) {
        if (!isOutage(error) || signal.aborted || !controller.planning) throw error;
      }
    }
  }
}

/** To a delete or a removal, `absent` is success. To any other effect it means that the target is not as it was decided on. */
function isTargetStale({ effect }: Attempt, { type }: Reply): boolean {
  return type === 'conflict' || (type === 'absent' && effect !== 'delete' && effect !== 'call');
}
