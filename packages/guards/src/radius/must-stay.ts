import type { Identity } from '@sexton/model';
import {
  implicitOwnerKeysOf,
  type Kind,
  type Member,
  type ObjectName,
  type Protection,
  type ProtectionMarks,
  whyProtected,
} from '@sexton/model';
import type { KeepCause } from '../objection.ts';

/** Why an object may not be deleted: its keep mark, or else its protection. Null if it may. */
export function whyKept(
  object: ObjectName & ProtectionMarks,
  protection: Protection,
  namedKinds: readonly Kind[],
): KeepCause | null {
  return object.keptBy
    ? { type: 'marked', mark: object.keptBy }
    : whyProtected(object, protection, namedKinds);
}

/**
 * Gives the same check for each of the objects that one deletion would take. A kind that must be named counts as named
 * if the object's implicit owner goes too: whoever may delete a claim may delete its volume.
 */
export function whyKeptAmong(
  going: readonly Identity[],
  protection: Protection,
  namedKinds: readonly Kind[],
): (object: Omit<Member, 'ownerUids'>) => KeepCause | null {
  const owners = new Set(going.flatMap(implicitOwnerKeysOf));
  return (object) =>
    whyKept(object, protection, owners.has(object.implicitOwner ?? '') ? [object.kind] : namedKinds);
}
