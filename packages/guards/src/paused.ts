import { describePause, type Objection } from '@sexton/model';
import { rowOf, type View, WHOLE } from '@sexton/state';
import type { Candidate } from './candidate.ts';

/** A dry run writes nothing, and so goes on. */
export function paused({ view, rule }: Candidate): Objection | null {
  return rule.spec.mode === 'Enforce' ? pauseIn(view) : null;
}

export function pauseIn(view: View): Objection | null {
  const pause = rowOf(view, 'pauses', WHOLE);
  if (!pause) return null;
  const detail = `${describePause(pause)} Run "sexton resume" to go on.`;
  return { reason: 'paused', detail, evidence: [{ role: 'pause', position: pause.position }] };
}
