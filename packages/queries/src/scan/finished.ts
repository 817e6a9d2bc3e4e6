import { conditionOf, dig, digText, hasTerminalPhase, ownExpiryOf } from '@sexton/model';
import { whyShipped } from './installations.ts';
import type { Inventory, Scanned } from './inventory.ts';
import type { Leftover } from './report.ts';

/** A Job or a Pod that has ended, and that has no owner and no TTL to remove it. */
export function findFinished(inventory: Inventory, object: Scanned): Leftover | undefined {
  const fact = endOf(object);
  if (!fact || ownExpiryOf(object.content, object.createdAt ?? inventory.at)) return undefined;
  const doubt = whyShipped(inventory, object, false);
  return {
    finding: 'finished',
    reason: 'finished',
    confidence: doubt ? 'low' : 'medium',
    evidence: doubt ? `${fact} ${doubt}` : fact,
  };
}

function endOf({ kind, content }: Scanned): string | undefined {
  if (kind === 'Pod')
    return hasTerminalPhase(content)
      ? `It has ${digText(content, 'status', 'phase')?.toLowerCase()}, and has no owner.`
      : undefined;
  const end = kind === 'Job.batch' ? conditionOf(content, 'Complete', 'Failed') : undefined;
  if (!end || dig(content, 'spec', 'ttlSecondsAfterFinished') !== undefined) return undefined;
  const how = digText(end, 'type') === 'Failed' ? 'failed' : 'completed';
  return `It ${how} at ${digText(end, 'lastTransitionTime')}, and has no ttlSecondsAfterFinished.`;
}
