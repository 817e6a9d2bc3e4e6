import { type ExternalResource, memoizedFor, parseJson, type ReconcileOutput } from '@sexton/model';
import type { Row } from './tables/tables.ts';
import { bodyOf, type View, WHOLE } from './tables/view.ts';

/** A store that never has is spared a query on the tables that only they fill. */
export function hasHadControllers(view: View): boolean {
  return view.rows('resyncs', WHOLE).length > 0;
}

/** What a controller's `reconcile` last came to for a trigger. */
export function reconciliationOf(view: View, uid: string, rule: string): Row<'reconciliations'> | undefined {
  return view.rows('reconciliations', uid).find((row) => row.rule === rule);
}

/** Null if the last run failed. Callers share the result, and must not change it. */
export const outputOf: (row: Row<'reconciliations'>) => ReconcileOutput | null = memoizedFor(
  ({ output }: Row<'reconciliations'>) => parseJson(output ?? 'null') as ReconcileOutput | null,
);

/** Undefined once it has been removed. */
export function externalResourceOf(view: View, uid: string): ExternalResource | undefined {
  return bodyOf(view, uid) as ExternalResource | undefined;
}
