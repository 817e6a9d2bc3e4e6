import { rowOf, type View, WHOLE } from '@sexton/state';
import type { Candidate } from './candidate.ts';
import type { Objection } from './objection.ts';

/** A dry run writes nothing, so a pause does not stop it. */
export function paused({ view, rule }: Candidate): Objection | null {
  return rule.spec.mode === 'Enforce' ? pauseIn(view) : null;
}

export function pauseIn(view: View): Objection | null {
  const pause = rowOf(view, 'pauses', WHOLE);
  if (!pause) return null;
  return { reason: 'paused', pause, evidence: [{ role: 'pause', position: pause.position }] };
}
