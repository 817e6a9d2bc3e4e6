import type { Cursor } from '@sexton/engine';
import { instant } from '@sexton/model';
import { z } from 'zod';
import type { Database } from '../postgres/database.ts';
import { fromSqlRow } from '../postgres/row-codec.ts';

const cursor = z.object({
  kind: z.string(),
  namespace: z.string(),
  epoch: z.int(),
  resourceVersion: z.string().nullable(),
  at: instant,
});

export async function selectCursors(db: Database): Promise<Cursor[]> {
  const rows = await db.selectFrom('cursors').selectAll().execute();
  return rows.map((row) => cursor.parse(fromSqlRow(row)));
}
