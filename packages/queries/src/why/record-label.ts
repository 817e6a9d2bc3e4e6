import { type Entry, isDecisionOf, isOfGeneration, SLOTS } from '@sexton/model';

/** The `type` under which an answer lists a record. Null for a decision that says no more than its attempt does. */
export function labelOf(entry: Entry): string | null {
  const { type } = entry;
  if (isOfGeneration(entry)) return `write-${type}`;
  if (isDecisionOf(entry, 'teardown')) return 'teardown-decision';
  if (type === 'decision' && 'by' in entry) return null;
  const slot = 'slot' in entry && entry.slot;
  if (slot === SLOTS.release) return type === 'attempt' ? 'release' : 'release-outcome';
  return slot === SLOTS.restore ? `restore-${type}` : type;
}
