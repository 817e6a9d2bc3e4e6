import type { Cursor } from '@sexton/engine';
import type { Instant } from '@sexton/model';
import type { Row, TableName } from '@sexton/state';
import type { Generated } from 'kysely';
import type { FullBody, PackedRecord } from './pack-records.ts';

type SnakeCase<Name> = Name extends `${infer First}${infer Rest}`
  ? `${First extends Lowercase<First> ? First : `_${Lowercase<First>}`}${SnakeCase<Rest>}`
  : Name;

type Columns<Fields> = { [Field in keyof Fields as SnakeCase<Field>]: Fields[Field] };

type Projections = { [Name in TableName]: Columns<Row<Name>> };

/** Every table that the store queries. Text is as it is stored: see `escapeText`. */
export interface Schema extends Projections {
  records: Columns<Omit<PackedRecord, 'hash'>> & { hash: Buffer };
  full_bodies: FullBody;
  snapshot_parts: { index: number; content: string };
  log_head: {
    id: Generated<string>;
    position: number;
    hash: string;
    origin: string | null;
    timeline: string | null;
    rolled_back_at: Instant | null;
  };
  cursors: Columns<Cursor>;
  checkpoint: { position: number; rebuild_id: Generated<string>; version: number };
  sexton_migrations: { name: string };

  // PostgreSQL's own catalogs.
  pg_class: { oid: number; relname: string };
  pg_database: { oid: number; datname: string };
  pg_locks: {
    locktype: string;
    granted: boolean;
    database: number;
    classid: number;
    objid: number;
    objsubid: number;
  };
}
