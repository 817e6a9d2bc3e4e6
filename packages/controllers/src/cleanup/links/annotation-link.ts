import type { Candidate } from '@sexton/guards';
import { digText, type Finding, MARKS, type NamedTrigger } from '@sexton/model';
import { LINK_FIELDS, resolveLink } from './resolve-link.ts';

const KEYS = {
  kind: MARKS.triggerKind,
  namespace: MARKS.triggerNamespace,
  name: MARKS.triggerName,
  uid: MARKS.triggerUid,
};

/** `from: Annotation`. Null if the object has none of the annotations. */
export function readAnnotationLink(subject: Candidate): NamedTrigger | Finding | null {
  const fields = Object.fromEntries(
    LINK_FIELDS.map((field) => [field, digText(subject.body, 'metadata', 'annotations', KEYS[field])]),
  );
  if (Object.values(fields).every((value) => value === undefined)) return null;
  return resolveLink(subject, { fields, describe: (field) => `The annotation ${KEYS[field]}` });
}
