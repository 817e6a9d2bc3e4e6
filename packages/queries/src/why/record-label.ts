import { type ControllerName, type Entry, isGenerateSlot, SLOTS } from '@sexton/model';

const LABELS: Readonly<
  Record<ControllerName, Readonly<Record<'decision' | 'attempt' | 'outcome', string | null>>>
> = {
  cleanup: { decision: 'decision', attempt: 'attempt', outcome: 'outcome' },
  generate: { decision: 'write-decision', attempt: 'write-attempt', outcome: 'write-outcome' },
  teardown: { decision: 'teardown-decision', attempt: 'attempt', outcome: 'outcome' },
  restore: { decision: null, attempt: 'restore-attempt', outcome: 'restore-outcome' },
  release: { decision: null, attempt: 'release', outcome: 'release-outcome' },
};

const OUTCOME_OF: Readonly<Record<string, ControllerName>> = {
  [SLOTS.delete]: 'cleanup',
  [SLOTS.restore]: 'restore',
  [SLOTS.release]: 'release',
};

/** The `type` under which an answer lists a record. Null for a decision that says no more than its attempt does. */
export function labelOf(entry: Entry): string | null {
  if (entry.type === 'decision' || entry.type === 'attempt') return LABELS[entry.controller][entry.type];
  if (entry.type !== 'outcome') return entry.type;
  return LABELS[(!isGenerateSlot(entry.slot) && OUTCOME_OF[entry.slot]) || 'generate'].outcome;
}
