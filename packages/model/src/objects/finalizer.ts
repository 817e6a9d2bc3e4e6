import type { Operation } from '../json/json.ts';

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

/** Keeps a trigger until its downstreams are gone. */
export const FINALIZER = 'sexton.dev/cleanup';
