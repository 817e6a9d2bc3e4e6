import { changedVerdicts, decide, toDecision } from '@sexton/controllers';
import type { Appender } from '@sexton/engine';
import { closedGate, type ListScope, listsFor, propagationOf } from '@sexton/guards';
import {
  DECIDER_VERSION,
  type Instant,
  type KindInfo,
  type ObjectName,
  Problem,
  type Propagation,
  sameJson,
  type Target,
} from '@sexton/model';
import { kindNamed, rowOf } from '@sexton/state';

/** An attempt that is in the log, and so may be sent. */
export interface Admitted {
  readonly type: 'admitted';
  readonly attempt: number;
  readonly at: Instant;
  readonly info: KindInfo;
  readonly target: Target;
  readonly rule: string;
  readonly propagation: Propagation;
}

export type Admission =
  | Admitted
  | { readonly type: 'read-first'; readonly trigger: ObjectName }
  | { readonly type: 'list-first'; readonly scopes: readonly ListScope[] }
  | { readonly type: 'reread-first' }
  | { readonly type: 'nothing-owed' };

const NOTHING_OWED: Admission = { type: 'nothing-owed' };

/**
 * The only way to an attempt. A job is a mere hint, so this decides again at the head of the log,
 * under its lock: whatever has happened since the job was made has its say before any request.
 */
export function admit(log: Appender, uid: string): Admission {
  const { view, now } = log;
  if (!rowOf(view, 'deletions', uid)?.owedAt) return NOTHING_OWED;
  const verdicts = decide(view, uid, now);
  const changes = changedVerdicts(view, uid, verdicts);
  for (const verdict of changes) log.add(toDecision(verdict, log.position, now));

  // Once more: a decision that was just added can have tripped the rule.
  const verdict = (changes.length > 0 ? decide(view, uid, now) : verdicts).find(
    ({ action }) => action === 'delete',
  );
  const standing = view.rows('verdicts', uid).find(({ rule }) => rule === verdict?.rule);
  const info = verdict && kindNamed(view, verdict.target.kind);
  if (!verdict || !standing || !info) return NOTHING_OWED;

  const gate = closedGate(view, verdict, now);
  if (gate?.reason === 'read-stale' && verdict.link)
    return { type: 'read-first', trigger: verdict.link.trigger };
  if (gate?.reason === 'target-unverified') return { type: 'reread-first' };
  if (gate?.reason === 'lists-stale') return { type: 'list-first', scopes: listsFor(view, verdict) };
  if (gate) return NOTHING_OWED;

  // A newer version or a newer read is never swapped into the old decision. It gets its own.
  const decision = sameJson([verdict.evidence, verdict.radius], [standing.evidence, standing.radius])
    ? standing.decision
    : log.add(toDecision(verdict, log.position, now));
  const { target, rule } = verdict;
  const propagation = propagationOf(view, verdict, DECIDER_VERSION);
  const attempt = log.add({
    type: 'attempt',
    decider: DECIDER_VERSION,
    decision,
    rule,
    teardown: null,
    target,
    propagation,
  });
  return { type: 'admitted', attempt, at: now, info, target, rule, propagation };
}

/** A build that would judge differently must not act on this log. */
export function requireKnownDecider(decider: number): void {
  if (decider <= DECIDER_VERSION) return;
  throw new Problem(
    'refused',
    `A newer Sexton is deciding for this store (decider ${decider}). Upgrade this worker.`,
  );
}
