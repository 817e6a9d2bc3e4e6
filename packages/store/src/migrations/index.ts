import type { Migration } from 'kysely';
import * as createLog from './0001-create-log.ts';

/** Once released, a migration never changes, and so imports no application code. */
export const MIGRATIONS: Readonly<Record<string, Migration>> = { '0001-create-log': createLog };
