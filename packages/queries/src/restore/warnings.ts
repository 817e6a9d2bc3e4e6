import { decide } from '@sexton/controllers';
import {
  canonicalJson,
  dig,
  digText,
  type Instant,
  isJsonObject,
  type JsonObject,
  MARKS,
  parseJson,
  toObservation,
  type Verdict,
} from '@sexton/model';
import { fold, kindNamed, Overlay, type View } from '@sexton/state';
import { fromRef } from '../object-ref.ts';
import type { RestoreItem } from './report.ts';

/** Adds what the rules would say of these items, were they created now. They are decided together, as one can be another's trigger. */
export function addRuleWarnings(view: View, items: readonly RestoreItem[], head: number, now: Instant): void {
  const restored = items.flatMap((item) => {
    const info = kindNamed(view, fromRef(item).kind);
    return info && item.manifest ? { item, info, manifest: item.manifest as JsonObject } : [];
  });
  const restoredUids = new Set(restored.map(({ item }) => item.uid));
  const hypothetical = new Overlay(view);
  for (const [index, { info, manifest }] of restored.entries()) {
    // A link by uid would find the restored trigger to be another. Its name will do.
    const annotations = dig(manifest, 'metadata', 'annotations');
    if (isJsonObject(annotations) && restoredUids.has(digText(annotations, MARKS.triggerUid) ?? ''))
      delete annotations[MARKS.triggerUid];
    const body = parseJson(canonicalJson(manifest));
    if (!isJsonObject(body) || !isJsonObject(body.metadata)) continue;
    Object.assign(body.metadata, { uid: `restored-${index}`, resourceVersion: '1', creationTimestamp: now });
    const observation = toObservation(info, body, []);
    if (!observation) continue;
    const envelope = { position: head + index + 1, at: now, build: '', process: '', body: observation.body };
    fold(hypothetical, { ...envelope, entry: { type: 'observed', ...observation.facts } });
  }
  for (const [index, { item }] of restored.entries())
    item.warnings.push(...decide(hypothetical, `restored-${index}`, now).flatMap(warningOf));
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
