import { type Appender, recordNotFound } from '@sexton/engine';
import {
  type EntryOf,
  type Identity,
  type Instant,
  type Kind,
  type RemovalDoubt,
  RULE_KINDS,
} from '@sexton/model';
import { inThisEpoch, type Row, rowOf } from '@sexton/state';
import { syncRule } from './sync-rules.ts';
import type { WatcherContext } from './watcher-context.ts';

const PAGE_SIZE = 1000;

/** Records a rule's version in the same commit as its object, so that the two never disagree. */
export function syncChangedRules(
  log: Appender,
  { config }: WatcherContext,
  changed: readonly Identity[],
  doubt: RemovalDoubt | null = 'unseen',
): void {
  for (const { kind, name } of changed)
    if (RULE_KINDS.includes(kind))
      syncRule(log, config.fileRules(), name, { file: 'not-loaded', cluster: doubt });
}

/** The objects of a scope that still exist according to the log, a page at a time. */
export async function* livingObjects(
  { store }: WatcherContext,
  kind: Kind,
  namespace: string,
): AsyncGenerator<Row<'objects'>[]> {
  for (let after = ''; ; ) {
    const where = { kind, namespace: namespace || undefined, goneAt: null, uid: { above: after } };
    const page = await store.read((snapshot) =>
      snapshot.select('objects', { where, orderBy: 'uid', limit: PAGE_SIZE }),
    );
    const last = page.at(-1);
    if (!last) return;
    yield page;
    if (page.length < PAGE_SIZE) return;
    after = last.uid;
  }
}

/** Records that objects were deleted while Sexton was not watching, some time after `gapStart`. */
export function recordAbsences(
  context: WatcherContext,
  objects: readonly Identity[],
  evidence: EntryOf<'gone'>['evidence'],
  gapStart: Instant | null,
): Promise<void> {
  return context.append((log) => {
    for (const { uid } of objects) {
      const object = rowOf(log.view, 'objects', uid);
      if (object) recordNotFound(log, object, inThisEpoch(log.view, object) ? evidence : 'epoch', gapStart);
    }
    syncChangedRules(log, context, objects, evidence === 'crd-removed' ? 'crd-removed' : 'unseen');
  });
}
