import { decide } from '@sexton/controllers';
import {
  canonicalJson,
  type Instant,
  isJsonObject,
  type JsonObject,
  type KindInfo,
  parseJson,
  toObservation,
  type Verdict,
} from '@sexton/model';
import { fold, Overlay, type View } from '@sexton/state';
import type { RestoreItem } from './report.ts';

/** What the rules would say of these objects, were they created now. They are decided together, as one can be another's trigger. */
export function ruleWarnings(
  view: View,
  restored: readonly { readonly info: KindInfo; readonly manifest: JsonObject }[],
  head: number,
  now: Instant,
): RestoreItem['warnings'][] {
  const hypothetical = new Overlay(view);
  const uids = restored.map(({ info, manifest }, index) => {
    const [uid, body] = [`restored-${index}`, parseJson(canonicalJson(manifest))];
    if (!isJsonObject(body) || !isJsonObject(body.metadata)) return uid;
    Object.assign(body.metadata, { uid, resourceVersion: '1', creationTimestamp: now });
    const observation = toObservation(info, body, []);
    const envelope = { position: head + index + 1, at: now, build: '', process: '' };
    if (observation)
      fold(hypothetical, {
        ...envelope,
        entry: { type: 'observed', ...observation.facts },
        body: observation.body,
      });
    return uid;
  });
  return uids.map((uid) => decide(hypothetical, uid, now).flatMap(warningOf));
}

function warningOf({ rule, mode, action, reason, wakeAt, link }: Verdict): RestoreItem['warnings'] {
  if (mode !== 'Enforce' || reason === 'keep' || reason === 'protected' || (action === 'none' && !wakeAt))
    return [];
  const threat =
    action === 'none'
      ? `would delete it again, when it expires at ${wakeAt}`
      : action === 'hold'
        ? `would hold it (${reason}), and could then delete it again`
        : `would delete it again, as ${link ? 'its trigger is gone' : 'it has expired'}`;
  return [
    { code: 'rule', message: `The rule ${rule} ${threat}. To keep it, annotate it sexton.dev/keep: "true".` },
  ];
}
