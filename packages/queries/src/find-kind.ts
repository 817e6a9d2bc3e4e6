import type { Snapshot } from '@sexton/engine';
import { type Kind, Problem, resolveKind, withBuiltInKinds } from '@sexton/model';

/** A kind as a user spelled it, among those that the log has ever seen and the built-in ones. */
export async function findKind(snapshot: Snapshot, spelling: string): Promise<Kind> {
  const resolved = resolveKind(spelling, withBuiltInKinds(await snapshot.select('kinds')));
  if (resolved.type === 'found') return resolved.info.kind;
  throw new Problem('input', resolved.message);
}
