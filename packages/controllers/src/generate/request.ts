import {
  canonicalJson,
  EXTERNAL_RESOURCE,
  finalizerPatch,
  type RequestOf,
  targetOf,
  toBeCreated,
  type WriteVerdict,
} from '@sexton/model';
import { isGenerating, rowOf, ruleNamed, slotOf, type View } from '@sexton/state';
import { desiredStateOf } from '../desired-state/desired-state.ts';
import { differencesOf } from './decide-downstream.ts';
import { callFor } from './decide-resource.ts';
import { wantedStatus } from './decide-status.ts';
import { patchFor } from './drift.ts';

/** The create, the patch or the call that a verdict to write calls for. */
export function requestFor(view: View, verdict: WriteVerdict, decider: number): RequestOf<'generate'> | null {
  const { trigger, slot, rule: name, verb, target, aim, change } = verdict;
  const object = rowOf(view, 'objects', trigger.uid);
  if (verdict.action !== 'write' || !verb || !aim || !object) return null;
  const about = { uid: trigger.uid, trigger, slot, rule: name, verb, aim, change };
  if (verb === 'finalize' || verb === 'release') {
    const patch = canonicalJson(finalizerPatch(object.finalizers, verb === 'finalize'));
    return { ...about, template: null, manifest: null, effect: 'patch', target: targetOf(object), patch };
  }

  const rule = ruleNamed(view, name);
  const desired = rule && isGenerating(rule) ? desiredStateOf({ view, decider }, rule, object) : null;
  if (desired?.type !== 'objects') return null;
  const { objects, source } = desired;
  const status = verb === 'status' && source && wantedStatus(view, source);
  if (status) {
    const [manifest, patch] = [canonicalJson(status.manifest), canonicalJson(patchFor(status.differences))];
    return {
      ...about,
      template: null,
      manifest,
      effect: 'patch',
      target: targetOf(object),
      patch,
      subresource: 'status',
    };
  }

  const wanted = objects.find((each) => slotOf(name, each) === slot);
  if (!wanted) return null;
  if (source && wanted.kind === EXTERNAL_RESOURCE)
    return {
      ...about,
      template: null,
      manifest: null,
      ...callFor(view, verdict, wanted, source.changedPosition),
    };
  const rendered = {
    ...about,
    template: wanted.template,
    manifest: canonicalJson(wanted.manifest),
    ...(wanted.copyOf && { copyOf: wanted.copyOf.target }),
  };
  if (target.uid === null) return { ...rendered, effect: 'create', target: toBeCreated(target) };
  const [identity, existing] = [rowOf(view, 'generated', target.uid), rowOf(view, 'objects', target.uid)];
  if (!identity || !existing) return null;
  const patch = canonicalJson(patchFor(differencesOf(view, identity, wanted)));
  return { ...rendered, effect: 'patch', target: targetOf(existing), patch };
}
