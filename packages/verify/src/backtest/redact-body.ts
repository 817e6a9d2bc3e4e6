import { canonicalJson, parseJson } from '@sexton/model';
import { type Row, redactStored, rowOf, type Tables } from '@sexton/state';

/** Redacts an object's body as it would be now. Otherwise a rule's expression could read out what an older release stored. */
export function redactBody(tables: Tables, uid: string, cluster: Row<'cluster'> | undefined): void {
  const [object, held] = [rowOf(tables, 'objects', uid), rowOf(tables, 'bodies', uid)];
  if (!object || !held) return;
  const body = parseJson(held.body);
  const pointers = redactStored(body, object.kind, cluster);
  if (pointers.length === 0) return;
  tables.set('objects', uid, [{ ...object, redacted: [...new Set([...object.redacted, ...pointers])] }]);
  tables.set('bodies', uid, [{ uid, body: canonicalJson(body) }]);
}
