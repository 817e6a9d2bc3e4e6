import type { Database } from '../postgres/database.ts';

export async function selectSnapshotPart(db: Database, index: number): Promise<string | null> {
  const row = await db
    .selectFrom('snapshot_parts')
    .select('content')
    .where('index', '=', index)
    .executeTakeFirst();
  return row?.content ?? null;
}

/** A part is JSON text, so the characters that PostgreSQL refuses are already escaped. */
export async function insertSnapshotParts(
  db: Database,
  parts: readonly string[],
  firstIndex = 0,
): Promise<void> {
  for (const [offset, content] of parts.entries())
    await db
      .insertInto('snapshot_parts')
      .values({ index: firstIndex + offset, content })
      .execute();
}
