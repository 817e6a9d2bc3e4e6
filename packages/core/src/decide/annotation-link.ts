import { dig, digText } from '../json/json.ts';
import { resolveKind } from '../kinds/resolve-kind.ts';
import { NAMESPACE_NAME, type TriggerRef } from '../objects/identity.ts';
import { MARKS } from '../objects/marks.ts';
import { WHOLE } from '../tables/view.ts';
import { clip } from '../text/clip.ts';
import type { Case } from './case.ts';
import type { Finding } from './verdict.ts';

/** What no kind allows in a name, because it would change the request's path. */
const IMPOSSIBLE_NAME = /^\.\.?$|[/%]|^.{1025}/s;
const UID = /^[\w.:-]{1,128}$/;

export interface NamedTrigger {
  readonly trigger: TriggerRef;
  /** Kinds in other groups that the annotation could also mean, as Knative has a Service. */
  readonly lookalikes: readonly string[];
}

/** The trigger that an object's annotations name; a hold if they are unsound; null if it has none. */
export function readAnnotationLink({ view, object, body }: Case): NamedTrigger | Finding | null {
  const annotations = dig(body, 'metadata', 'annotations');
  const [spelling, givenNamespace, name, uid] = [
    MARKS.triggerKind,
    MARKS.triggerNamespace,
    MARKS.triggerName,
    MARKS.triggerUid,
  ].map((key) => digText(annotations, key)?.trim());
  if ([spelling, givenNamespace, name, uid].every((value) => value === undefined)) return null;

  if (!spelling) return invalid(MARKS.triggerKind, 'is missing or empty');
  if (!name) return invalid(MARKS.triggerName, 'is missing or empty');
  if (IMPOSSIBLE_NAME.test(name)) return invalid(MARKS.triggerName, 'is not the name of an object');
  // A template that failed to fill in the uid must not fall back to a match by name.
  if (uid !== undefined && !UID.test(uid))
    return invalid(MARKS.triggerUid, uid === '' ? 'is empty' : 'is not a uid');

  const resolved = resolveKind(clip(spelling, 400), view.rows('kinds', WHOLE));
  if (resolved.type !== 'found') {
    const detail = `The annotation ${MARKS.triggerKind} names no one kind in this cluster. ${resolved.message}`;
    return { action: 'hold', reason: 'trigger-kind-unknown', detail };
  }
  const { kind, namespaced } = resolved.info;
  const namespace = namespaced ? (givenNamespace ?? object.namespace) : '';
  if (namespaced && !NAMESPACE_NAME.test(namespace)) {
    return invalid(MARKS.triggerNamespace, `must name the namespace of the ${kind}`);
  }
  const lookalikes = resolved.passedOver.map((info) => info.kind).sort();
  return { trigger: { kind, namespace, name, uid: uid ?? null }, lookalikes };
}

function invalid(annotation: string, fault: string): Finding {
  return { action: 'hold', reason: 'link-invalid', detail: `The annotation ${annotation} ${fault}.` };
}
