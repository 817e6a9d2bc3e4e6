import { DECIDER_VERSION } from '../decide/decider-version.ts';
import { canonicalJson } from '../json/canonical-json.ts';
import { isJsonObject } from '../json/json.ts';
import type { EntryOf } from '../log/entries.ts';
import { FINALIZER } from '../objects/marks.ts';
import { bodyOf, rowOf, ruleNamed, type View } from '../tables/view.ts';
import type { Operation } from './drift.ts';
import { patchFor } from './drift.ts';
import { differencesOf } from './judge-downstream.ts';
import { slotOf } from './slots.ts';
import { isGenerating, wishOf } from './wish.ts';
import type { WriteVerdict } from './write-verdict.ts';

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
  const wish =
    rule && isGenerating(rule) && isJsonObject(body) ? wishOf(view, rule, { object, body }, decider) : null;
  const wanted = wish?.type === 'objects' && wish.objects.find((each) => slotOf(name, each) === slot);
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

/** It names no entry but Sexton's own. With nothing to change it is empty, and only tests the version. */
export function finalizerPatch(finalizers: readonly string[], isWanted: boolean): Operation[] {
  const path = '/metadata/finalizers';
  if (!isWanted) {
    return finalizers
      .flatMap((each, index) => (each === FINALIZER ? `${path}/${index}` : []))
      .reverse()
      .flatMap((entry): Operation[] => [
        { op: 'test', path: entry, value: FINALIZER },
        { op: 'remove', path: entry },
      ]);
  }
  if (finalizers.includes(FINALIZER)) return [];
  return [
    finalizers.length === 0
      ? { op: 'add', path, value: [FINALIZER] }
      : { op: 'add', path: `${path}/-`, value: FINALIZER },
  ];
}
