import { describeObject, FINALIZER, FINALIZER_SLOT, none, type WriteFinding } from '@sexton/model';
import { attemptIn, downstreamsOf, type Row, rowOf, ruleNamed, type View } from '@sexton/state';

/** Whether the log shows the finalizer. It is `unsure` if a request of Sexton's own may have replaced that version. */
export function finalizerOn(
  view: View,
  { uid, finalizers, resourceVersion }: Row<'objects'>,
): 'on' | 'off' | 'unsure' {
  const attempt = attemptIn(view, uid, FINALIZER_SLOT);
  if (attempt?.overtakenVersion === resourceVersion) return 'unsure';
  if (attempt?.result === null && attempt.resourceVersion === resourceVersion) return 'unsure';
  return finalizers.includes(FINALIZER) ? 'on' : 'off';
}

/**
 * A trigger's downstreams that keep its finalizer on: all that exist or may, but for those that
 * will be let go. A rule in DryRun mode keeps none on. An invalid rule does, as it may be corrected.
 */
export function awaitedBy(view: View, triggerUid: string): Row<'generated'>[] {
  return downstreamsOf(view, triggerUid).filter(({ uid, rule: name }) => {
    const rule = ruleNamed(view, name);
    return rule && !rule.removed && rule.spec?.mode !== 'DryRun' && !rowOf(view, 'objects', uid)?.keptBy;
  });
}

/** Null if there is no finalizer, and no call for one. */
export function decideFinalizer(view: View, trigger: Row<'objects'>, isWanted: boolean): WriteFinding | null {
  const state = finalizerOn(view, trigger);
  if (isWanted) return state === 'on' ? none('in-place', 'It has the finalizer.') : FINALIZE;
  if (state === 'off') return null;
  const [first] = awaitedBy(view, trigger.uid);
  if (!first) {
    const detail = 'It has no downstream left to wait for.';
    return { action: 'write', verb: 'release', aim: 'release', reason: 'nothing-owed', detail };
  }
  return {
    action: 'wait',
    reason: 'downstreams-remain',
    detail: `It keeps the finalizer for as long as it has downstreams, such as ${describeObject(first)}.`,
    evidence: [{ role: 'creation', position: first.attempt }],
  };
}

export const FINALIZE: WriteFinding = {
  action: 'write',
  verb: 'finalize',
  aim: 'finalize',
  reason: 'matched',
  detail: 'It needs the finalizer before anything is created for it.',
};
