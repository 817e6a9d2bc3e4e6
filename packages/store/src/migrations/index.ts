import type { Migration } from 'kysely';
import * as createLog from './0001-create-log.ts';
import * as versionProjections from './0002-version-projections.ts';
import * as noteOrigin from './0003-note-origin.ts';
import * as indexVersions from './0004-index-versions.ts';

/** Once released, a migration never changes, and so imports no application code. */
export const MIGRATIONS: Readonly<Record<string, Migration>> = {
  '0001-create-log': createLog,
  '0002-version-projections': versionProjections,
  '0003-note-origin': noteOrigin,
  '0004-index-versions': indexVersions,
};
