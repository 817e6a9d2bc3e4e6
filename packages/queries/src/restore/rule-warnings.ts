import { decide } from '@sexton/controllers';
import {
  canonicalJson,
  type Instant,
  isJsonObject,
  type JsonObject,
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
    return info && item.manifest && item.state !== 'exists'
      ? { item, info, manifest: item.manifest as JsonObject }
      : [];
  });
  const hypothetical = new Overlay(view);
  for (const [index, { info, manifest }] of restored.entries()) {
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
