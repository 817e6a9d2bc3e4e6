import type { Candidate } from '@sexton/guards';
import {
  clip,
  hold,
  type InvalidLink,
  type LinkField,
  NAMESPACE_NAME,
  type NamedTrigger,
  resolveKind,
  type SpelledLink,
} from '@sexton/model';
import { WHOLE } from '@sexton/state';

/** What no kind allows in a name, because it would change the request's path. */
const IMPOSSIBLE_NAME = /^\.\.?$|[/%]|^.{1025}/s;
const UID = /^[\w.:-]{1,128}$/;

export const LINK_FIELDS = ['kind', 'namespace', 'name', 'uid'] as const;

/** The trigger that a link names, or a hold if the link is invalid. */
export function resolveLink(
  { view, object }: Pick<Candidate, 'view' | 'object'>,
  { fields, mayLackName, describe }: SpelledLink,
): NamedTrigger | InvalidLink {
  const [spelling, givenNamespace, name = '', uid] = LINK_FIELDS.map((field) => fields[field]?.trim());
  const invalid = (field: LinkField, fault: string) => hold('link-invalid', `${describe(field)} ${fault}.`);
  if (!spelling) return invalid('kind', 'is missing or empty');
  // A template that failed to fill in the uid must not fall back to a match by name.
  if (uid !== undefined && !UID.test(uid)) return invalid('uid', uid === '' ? 'is empty' : 'is not a uid');
  if (!name && !(mayLackName && uid)) return invalid('name', 'is missing or empty');
  if (IMPOSSIBLE_NAME.test(name)) return invalid('name', 'is not the name of an object');

  const resolved = resolveKind(clip(spelling, 400), view.rows('kinds', WHOLE));
  if (resolved.type !== 'found') {
    const detail = `${describe('kind')} names no one kind in this cluster. ${resolved.message}`;
    return hold('trigger-kind-unknown', detail);
  }
  const { kind, namespaced } = resolved.info;
  const namespace = namespaced ? (givenNamespace ?? object.namespace) : '';
  if (namespaced && !NAMESPACE_NAME.test(namespace))
    return invalid('namespace', `must name the namespace of the ${kind}`);
  const lookalikes = resolved.passedOver.map((info) => info.kind).sort();
  return { trigger: { kind, namespace, name, uid: uid ?? null }, lookalikes };
}
