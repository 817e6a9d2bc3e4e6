import type { OnProgress } from '@sexton/engine';
import { BrokenLog } from '@sexton/log';
import { Problem } from '@sexton/model';
import { PROJECTION_VERSION } from '@sexton/state';
import { Migrator, sql } from 'kysely';
import { MIGRATIONS } from '../migrations/index.ts';
import { NoStore } from '../problems.ts';
import { checkLease } from '../sql/check-lease.ts';
import { createProjections } from '../sql/create-projections.ts';
import { dropProjections, selectGrants } from '../sql/drop-projections.ts';
import { lockHead, readHead, readProjectionVersion } from '../sql/read-head.ts';
import { resetCheckpoint } from '../sql/reset-projections.ts';
import type { Database } from './database.ts';
import { rebuildProjections } from './rebuild-projections.ts';
import { lockKeyOf } from './session.ts';

const MIGRATIONS_TABLE = 'sexton_migrations';
const OLDEST_SERVER_VERSION = 14;

export interface SchemaOptions {
  /** Whether to set up a store where there is none. */
  readonly create: boolean;
  /** True for `sexton run`, false for a command that finishes. */
  readonly isService?: boolean;
  readonly onProgress?: OnProgress;
}

/**
 * Makes sure that the database holds a store that this build understands, and returns its id.
 * It upgrades a store of an older release. Several processes can upgrade or create a store at the same time.
 */
export async function prepareSchema(
  db: Database,
  label: string,
  { create, isService, onProgress }: SchemaOptions,
): Promise<string> {
  const { schema, version, migrated, projected } = await db
    .selectNoFrom([
      sql<string | null>`current_schema()`.as('schema'),
      sql<number>`current_setting('server_version_num')::int / 10000`.as('version'),
      sql<boolean>`to_regclass(${MIGRATIONS_TABLE}) is not null`.as('migrated'),
      sql<boolean>`to_regclass('checkpoint') is not null`.as('projected'),
    ])
    .executeTakeFirstOrThrow();
  if (version < OLDEST_SERVER_VERSION) {
    throw new Problem(
      'refused',
      `Sexton needs PostgreSQL ${OLDEST_SERVER_VERSION} or later, and ${label} is ${version}.`,
    );
  }

  const applied = migrated ? await db.selectFrom(MIGRATIONS_TABLE).select('name').execute() : [];
  const unknown = applied.find(({ name }) => !Object.hasOwn(MIGRATIONS, name));
  if (unknown) {
    throw new Problem(
      'refused',
      `A newer Sexton has upgraded ${label} (migration ${unknown.name}). Upgrade this one. Nothing was changed.`,
    );
  }
  const isMigrated = applied.length === Object.keys(MIGRATIONS).length;
  // Another process may have run the migrations, and not yet created the projections.
  const isSetUp = applied.length > 0 && (projected || (await readHead(db)).position > 0);
  if (!create && !isSetUp)
    throw new NoStore('refused', `Sexton has not set up ${label} yet. "sexton run" does that as it starts.`);
  if (!isMigrated) {
    if (isSetUp && !isService) await requireUnused(db, label);
    await migrate(db, schema ?? 'public');
  }
  const projectionVersion = projected ? await readProjectionVersion(db) : undefined;
  if (projectionVersion !== undefined && projectionVersion < PROJECTION_VERSION) {
    if (isMigrated && !isService) await requireUnused(db, label);
    // A damaged log is never folded, but `replay` and `export` need no projections and must still open it.
    await upgradeProjections(db, onProgress).catch((error: unknown) => {
      if (isService || !(error instanceof BrokenLog)) throw error;
    });
  }
  if (create) await createFirstProjections(db);
  return readId(db);
}

async function readId(db: Database): Promise<string> {
  return (await db.selectFrom('log_head').select('id').executeTakeFirstOrThrow()).id;
}

/** An upgrade stops every older process, so while one runs, only `sexton run`, which replaces it, may upgrade. */
async function requireUnused(db: Database, label: string): Promise<void> {
  const id = await readId(db);
  for (const role of ['watcher', 'planner']) {
    if (!(await checkLease(db, lockKeyOf(id, `leader:${role}`)))) continue;
    throw new Problem(
      'refused',
      `An older Sexton is running on ${label}. Upgrade it first, or use its version of this command. Nothing was changed.`,
    );
  }
}

async function migrate(db: Database, schema: string): Promise<void> {
  const { error } = await new Migrator({
    db,
    provider: { getMigrations: async () => MIGRATIONS },
    migrationTableSchema: schema,
    migrationTableName: MIGRATIONS_TABLE,
    migrationLockTableName: `${MIGRATIONS_TABLE}_lock`,
  }).migrateToLatest();
  if (error) throw error;
}

/** Replaces the projections of an older release with the current ones, in one transaction. Several processes can try at once. */
function upgradeProjections(db: Database, onProgress?: OnProgress): Promise<void> {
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

/** Migrations do not create the projections, which are disposable: a rebuild creates them again. */
function createFirstProjections(db: Database): Promise<void> {
  return db.transaction().execute(async (transaction) => {
    if ((await lockHead(transaction)).position > 0) return;
    await createProjections(transaction);
    if (!(await readProjectionVersion(transaction))) await resetCheckpoint(transaction, 0);
  });
}
