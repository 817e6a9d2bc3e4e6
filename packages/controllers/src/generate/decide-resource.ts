import {
  type CallEffect,
  canonicalJson,
  type ExternalResource,
  externalKeyOf,
  hold,
  none,
  sameJson,
  targetOf,
  toBeCreated,
  type WriteFinding,
  type WriteVerdict,
  wait,
} from '@sexton/model';
import { deleteAttemptOn, externalResourceOf, type Row, rowOf, type View } from '@sexton/state';
import { callOn } from '../desired-state/call.ts';
import type { Rendered } from '../desired-state/render.ts';

const PREDECESSOR = wait('predecessor', 'An earlier resource of this name has yet to be removed.');

function specOf({ manifest }: Rendered): ExternalResource['spec'] {
  return manifest.spec as unknown as ExternalResource['spec'];
}

/** What it takes for a resource that is on record to be as its controller wants it. */
export function decideResource(view: View, rule: Row<'rules'>, uid: string, wanted: Rendered): WriteFinding {
  const recorded = externalResourceOf(view, uid);
  if (!recorded || deleteAttemptOn(view, uid)) return PREDECESSOR;
  const { resource, input } = specOf(wanted);
  const { confirmed, pendingUntil } = recorded.status;
  const isSame = sameJson(recorded.spec.input, input);
  if (!confirmed) {
    const detail = 'No create has succeeded yet.';
    return isSame ? { action: 'write', verb: 'create', reason: 'missing', detail } : PREDECESSOR;
  }
  if (isSame && !pendingUntil) return none('in-place', 'It has the input that its controller gives it.');
  const { resources = [] } = (rule.spec && 'generate' in rule.spec && rule.spec.controller) || {};
  if (resources.some(({ name, canUpdate }) => name === resource && canUpdate))
    return { action: 'write', verb: 'update', reason: 'drifted', detail: 'Its input has changed.' };
  const detail = `Its input has changed, and ${resource} has no update. To replace it, return it under another name.`;
  return hold('immutable', detail);
}

/** `wantedSince` is the position of the output that calls for it, so a resource that is wanted a second time has another key. */
export function callFor(
  view: View,
  verdict: WriteVerdict,
  wanted: Rendered,
  wantedSince: number,
): CallEffect {
  const { trigger, target, verb } = verdict;
  const existing = rowOf(view, 'objects', target.uid ?? '');
  const key = existing?.uid ?? externalKeyOf(trigger.uid, target, wantedSince);
  const { resource, input } = specOf(wanted);
  const call = { ...callOn(view, key), resource, input: canonicalJson(input) };
  return {
    effect: 'call',
    target: existing ? targetOf(existing) : toBeCreated(target),
    call: { ...call, method: verb === 'update' ? 'update' : 'create' },
  };
}
