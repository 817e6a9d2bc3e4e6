import type { OnProgress } from '@sexton/engine';
import { BrokenLog } from '@sexton/log';
import { Problem } from '@sexton/model';
import { PROJECTION_VERSION } from '@sexton/state';
import { Migrator, sql } from 'kysely';
import { MIGRATIONS } from '../migrations/index.ts';
import { NoStore } from '../no-store.ts';
import { checkLease } from '../sql/check-lease.ts';
import { createProjections } from '../sql/create-projections.ts';
import { lockHead, readHead, readProjectionVersion } from '../sql/read-head.ts';
import { resetCheckpoint } from '../sql/reset-projections.ts';
import type { Database } from './database.ts';
import { lockKeyOf } from './session.ts';
import { upgradeProjections } from './upgrade-projections.ts';

const MIGRATIONS_TABLE = 'sexton_migrations';
const OLDEST_SERVER_VERSION = 14;

export interface SchemaOptions {
  /** Whether to set up a store where there is none. */
  readonly create: boolean;
  /** It is opened by `sexton run`, and not by a command that comes to an end. */
  readonly isService?: boolean;
  readonly onProgress?: OnProgress;
}

/**
 * Makes sure that the database holds a store that this build understands, and returns its id.
 * One of an older release is upgraded. Several processes can do that, or create one, at once.
 */
export async function prepareSchema(
  db: Database,
  label: string,
  { create, isService, onProgress }: SchemaOptions,
): Promise<string> {
  const { rows } = await sql<{
    schema: string | null;
    version: number;
    migrated: boolean;
    projected: boolean;
  }>`
    select current_schema() as schema,
      current_setting('server_version_num')::int / 10000 as version,
      to_regclass(${MIGRATIONS_TABLE}) is not null as migrated,
      to_regclass('checkpoint') is not null as projected`.execute(db);
  const [{ schema = null, version = 0, migrated = false, projected = false } = {}] = rows;
  if (version < OLDEST_SERVER_VERSION) {
    throw new Problem(
      'refused',
      `Sexton needs PostgreSQL ${OLDEST_SERVER_VERSION} or later, and ${label} is ${version}.`,
    );
  }

  const applied = migrated ? await db.selectFrom(MIGRATIONS_TABLE).select('name').execute() : [];
  const unknown = applied.find(({ name }) => !Object.hasOwn(MIGRATIONS, String(name)));
  if (unknown) {
    throw new Problem(
      'refused',
      `A newer Sexton has upgraded ${label} (migration ${unknown.name}). Upgrade this one. Nothing was changed.`,
    );
  }
  const isMigrated = applied.length === Object.keys(MIGRATIONS).length;
  // Whoever is setting it up may be between the two steps.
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
  return String((await db.selectFrom('log_head').select('id').executeTakeFirstOrThrow()).id);
}

/** An upgrade stops every older process. Only `sexton run`, which takes their place, may do that to them. */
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

/** Projections are no part of the migrations: they are disposable, and a rebuild makes them again. */
function createFirstProjections(db: Database): Promise<void> {
  return db.transaction().execute(async (transaction) => {
    if ((await lockHead(transaction)).position > 0) return;
    await createProjections(transaction);
    if (!(await readProjectionVersion(transaction))) await resetCheckpoint(transaction, 0);
  });
}
