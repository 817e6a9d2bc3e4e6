import type { Finding } from '../records/cleanup-verdict.ts';
import type { Unanswered } from './evaluate.ts';

/** The hold for one of a rule's expressions that gave no value. */
export function unanswered(what: string, result: Unanswered): Finding {
  if (result.type === 'error')
    return {
      action: 'hold',
      reason: 'condition-error',
      detail: `The rule's ${what} failed: ${result.message}.`,
    };
  const detail = `The rule's ${what} reads ${result.pointer}, whose value Sexton does not store.`;
  return { action: 'hold', reason: 'condition-redacted', detail };
}
