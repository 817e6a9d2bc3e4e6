import { describePause } from '../../log/rollback.ts';
import { rowOf, type View, WHOLE } from '../../tables/view.ts';
import type { Case } from '../case.ts';
import type { Objection } from '../verdict.ts';

/** A dry run writes nothing, and so goes on. */
export function paused({ view, rule }: Case): Objection | null {
  return rule.spec.mode === 'Enforce' ? pauseIn(view) : null;
}

export function pauseIn(view: View): Objection | null {
  const pause = rowOf(view, 'pauses', WHOLE);
  if (!pause) return null;
  const detail = `${describePause(pause)} Run "sexton resume" to go on.`;
  return { reason: 'paused', detail, evidence: [{ role: 'pause', position: pause.position }] };
}
