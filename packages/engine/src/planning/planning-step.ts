import {
  DECIDER_VERSION,
  type Decision,
  elapsedMs,
  HEARTBEAT_MS,
  type Instant,
  type ObjectName,
  plus,
  totalCost,
} from '@sexton/model';
import { type View, WHOLE } from '@sexton/state';
import type { Planning } from '../controller.ts';
import type { Snapshot } from '../ports/store.ts';
import { BackgroundPass } from './background-pass.ts';
import { decisionsDue } from './decisions-due.ts';
import { Deferrals } from './deferrals.ts';
import { DirtySet } from './dirty-set.ts';
import type { PlannerContext } from './planner-context.ts';
import { everything } from './scans.ts';

const OBJECTS_PER_STEP = 500;
/** A step holds a transaction and the event loop, so many costly objects take many steps. */
const COST_PER_STEP = 1_000_000;
/** The same goes for objects that many rules match. */
const DECISIONS_PER_STEP = 2000;
/** News of an append can be lost. */
const POLL_MS = 5000;
const DUE_TIMER_POLL_MS = 1000;

export interface StepResult {
  /** The decisions that it recorded, by position. */
  readonly decisions: ReadonlyMap<number, Decision>;
  /** The live reads to make before the next step, which decides again on the objects that wait for them. */
  readonly reads: readonly ObjectName[];
  /** When the next step is due if the log stays as it is; null if it is due now. */
  readonly idleUntil: Instant | null;
}

interface Plan {
  readonly basis: number;
  readonly time: Instant;
  readonly settled: boolean;
  readonly decisions: readonly Decision[];
  readonly reads: readonly ObjectName[];
  readonly missed: number;
  readonly nextWakeAt: Instant | null;
}

/**
 * Makes the planner's steps. A step decides on one snapshot, and records that snapshot's position
 * and its own time with its decisions, which is all that replay needs to make them again.
 */
export class Stepper {
  readonly #context: PlannerContext;
  readonly #plannings: readonly Planning[];
  readonly #dirtySet: DirtySet;
  readonly #pass: BackgroundPass;
  readonly #deferrals: Deferrals;
  #recordedAt: Instant;
  #hasSettled = false;

  constructor(context: PlannerContext, settledBasis: number) {
    this.#context = context;
    this.#plannings = context.controllers.flatMap(({ planning }) => planning ?? []);
    this.#recordedAt = context.clock.now();
    this.#dirtySet = new DirtySet(this.#plannings, settledBasis);
    this.#deferrals = new Deferrals(context.controllers, context.rateLimiter);
    this.#pass = new BackgroundPass(this.#recordedAt);
  }

  async step(): Promise<StepResult> {
    const { store, term, logger } = this.#context;
    const { basis, time, settled, decisions, reads, missed, nextWakeAt } = await store.read((each) =>
      this.#plan(each),
    );
    const pass = this.#pass.report(missed, time);
    if (missed > 0) logger.warn({ basis, missed }, 'The background pass found missed decisions.');

    // A step with no decisions is recorded only as a heartbeat, or to say that a backlog is cleared.
    const isHeartbeatDue = elapsedMs(this.#recordedAt, time) >= HEARTBEAT_MS;
    let recorded = new Map<number, Decision>();
    if (decisions.length > 0 || pass || isHeartbeatDue || (settled && !this.#hasSettled)) {
      recorded = await term.append((log) => {
        log.add({
          type: 'step',
          decider: DECIDER_VERSION,
          basis,
          time,
          decisions: decisions.length,
          settled,
        });
        const added = new Map(decisions.map((decision) => [log.add(decision), decision]));
        if (pass) log.add(pass);
        return added;
      });
      logger.debug({ basis, decisions: decisions.length, settled }, 'Recorded a step.');
      [this.#recordedAt, this.#hasSettled] = [time, settled];
    }
    // A timer that is due is replaced by this step's decisions, and their append brings on the next.
    const timer = nextWakeAt && nextWakeAt <= time ? plus(time, DUE_TIMER_POLL_MS) : nextWakeAt;
    const [idleUntil = null] = [...(timer ? [timer] : []), this.#pass.dueAt, plus(time, POLL_MS)].sort();
    return { decisions: recorded, reads, idleUntil: settled ? idleUntil : null };
  }

  async #plan(snapshot: Snapshot): Promise<Plan> {
    const time = this.#context.clock.now();
    const rules = await snapshot.evaluate((view) => view.rows('rules', WHOLE));
    const { uids, settled, nextWakeAt } = await this.#dirtySet.take(snapshot, rules, time, OBJECTS_PER_STEP);
    const audited = settled ? await this.#pass.take(snapshot, everything(this.#plannings, rules), time) : [];
    const dirty = new Set(uids);
    const everyUid = [...new Set([...uids, ...audited])];
    const basis = snapshot.head.position;
    const decided = await snapshot.evaluate((view) => this.#decide(view, everyUid, basis, time));
    const left = everyUid.slice(decided.size);
    const leftDirty = left.filter((uid) => dirty.has(uid));
    const couldSettle = settled && leftDirty.length === 0;
    const deferred = this.#deferrals.choose(decided, couldSettle, time);
    this.#dirtySet.putOff([...deferred.uids, ...leftDirty]);
    this.#pass.putOff(left.filter((uid) => !dirty.has(uid)));
    return {
      basis,
      time,
      settled: couldSettle && deferred.uids.size === 0,
      decisions: [...decided].flatMap(([uid, due]) => (deferred.uids.has(uid) ? [] : due)),
      reads: deferred.reads,
      missed: [...decided].flatMap(([uid, due]) => (dirty.has(uid) ? [] : due)).length,
      nextWakeAt,
    };
  }

  /** The decisions due for each object in turn, until they are too many or have cost too much. The rest are left out. */
  #decide(view: View, uids: readonly string[], basis: number, time: Instant): Map<string, Decision[]> {
    const limit = totalCost() + COST_PER_STEP;
    const decided = new Map<string, Decision[]>();
    let count = 0;
    for (const uid of uids) {
      if (totalCost() >= limit || count >= DECISIONS_PER_STEP) break;
      const due = decisionsDue(this.#context.controllers, view, uid, {
        basis,
        time,
        decider: DECIDER_VERSION,
      });
      decided.set(uid, due);
      count += due.length;
    }
    return decided;
  }
}
