import {
  canonicalJson,
  DECIDER_VERSION,
  type EntryOf,
  finalizerPatch,
  isJsonObject,
  type WriteVerdict,
} from '@sexton/model';
import { bodyOf, isGenerating, rowOf, ruleNamed, slotOf, type View } from '@sexton/state';
import { desiredStateOf } from '../desired-state/desired-state.ts';
import { differencesOf } from './decide-downstream.ts';
import { patchFor } from './drift.ts';

/** The attempt that a verdict to write calls for, with all that will be sent. Replay works it out again. */
export function attemptFor(
  view: View,
  verdict: WriteVerdict,
  decision: number,
  decider: number = DECIDER_VERSION,
): EntryOf<'write-attempt'> | null {
  const { trigger, slot, rule: name, verb, target, aim, change } = verdict;
  const object = rowOf(view, 'objects', trigger.uid);
  if (verdict.action !== 'write' || !verb || !aim || !object) return null;
  const attempt = {
    type: 'write-attempt',
    decider,
    decision,
    trigger,
    slot,
    rule: name,
    verb,
    target,
    aim,
    change,
  } as const;
  if (verb === 'finalize' || verb === 'release')
    return {
      ...attempt,
      template: null,
      manifest: null,
      patch: canonicalJson(finalizerPatch(object.finalizers, verb === 'finalize')),
    };

  const [rule, body] = [ruleNamed(view, name), bodyOf(view, trigger.uid)];
  const desired =
    rule && isGenerating(rule) && isJsonObject(body)
      ? desiredStateOf(view, rule, { object, body }, decider)
      : null;
  const wanted = desired?.type === 'objects' && desired.objects.find((each) => slotOf(name, each) === slot);
  if (!wanted) return null;
  const identity = target.uid === null ? undefined : rowOf(view, 'generated', target.uid);
  const patch = identity && patchFor(differencesOf(view, identity, wanted));
  return {
    ...attempt,
    template: wanted.template,
    manifest: canonicalJson(wanted.manifest),
    patch: patch ? canonicalJson(patch) : null,
  };
}
