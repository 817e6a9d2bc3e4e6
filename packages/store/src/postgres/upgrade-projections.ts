import type { OnProgress } from '@sexton/engine';
import { PROJECTION_VERSION } from '@sexton/state';
import { sql } from 'kysely';
import { createProjections } from '../sql/create-projections.ts';
import { dropProjections, selectGrants } from '../sql/drop-projections.ts';
import { lockHead, readProjectionVersion } from '../sql/read-head.ts';
import type { Database } from './database.ts';
import { rebuildProjections } from './rebuild-projections.ts';

/** Replaces the projections of an older release with the current ones, in one transaction. Several processes can try at once. */
export function upgradeProjections(db: Database, onProgress?: OnProgress): Promise<void> {
  return db.transaction().execute(async (transaction) => {
    await lockHead(transaction);
    if (((await readProjectionVersion(transaction)) ?? 0) >= PROJECTION_VERSION) return;
    const grants = await selectGrants(transaction);
    await dropProjections(transaction);
    await createProjections(transaction);
    for (const grant of grants) await sql.raw(grant).execute(transaction);
    await rebuildProjections(transaction, onProgress);
    // This release may see more in an object than the last one recorded, so every kind is listed again.
    await transaction.updateTable('cursors').set({ resource_version: null }).execute();
  });
}
