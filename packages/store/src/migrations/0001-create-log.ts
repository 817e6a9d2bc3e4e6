import { type ColumnDefinitionBuilder, type Kysely, sql } from 'kysely';

const notNull = (column: ColumnDefinitionBuilder) => column.notNull();
const primaryKey = (column: ColumnDefinitionBuilder) => column.primaryKey();

/** @public Kysely calls it. */
export async function up(db: Kysely<{ log_head: { position: number; hash: string } }>): Promise<void> {
  await db.schema
    .createTable('records')
    .addColumn('position', 'bigint', primaryKey)
    .addColumn('at', 'timestamptz(3)', notNull)
    .addColumn('version', 'integer', notNull)
    .addColumn('type', 'text', notNull)
    .addColumn('subject', 'text')
    .addColumn('build', 'text', notNull)
    .addColumn('process', 'text', notNull)
    .addColumn('data', 'json', notNull)
    // A short body is stored here. A long one is the row of full_bodies at `base`, and this holds a delta from it, if any.
    .addColumn('body', 'text')
    .addColumn('base', 'bigint')
    .addColumn('body_length', 'integer')
    .addColumn('hash', 'bytea', notNull)
    .execute();
  // Leaving out the position lets one index entry serve all of an object's records, at six bytes each.
  await db.schema
    .createIndex('records_by_subject')
    .on('records')
    .column('subject')
    .where('subject', 'is not', null)
    .execute();
  await db.schema
    .createIndex('records_by_type')
    .on('records')
    .columns(['type', 'position'])
    .where('type', '<>', 'observed')
    .execute();

  await db.schema
    .createTable('full_bodies')
    .addColumn('position', 'bigint', primaryKey)
    .addColumn('subject', 'text', notNull)
    .addColumn('body', 'text', notNull)
    .execute();

  // The projections as they were at the last pruning's cut. Its record has each part's digest.
  await db.schema
    .createTable('snapshot_parts')
    .addColumn('index', 'integer', primaryKey)
    .addColumn('content', 'text', notNull)
    .execute();

  // One row. Every append locks it, so positions have no gaps and follow the order of commits.
  await db.schema
    .createTable('log_head')
    .addColumn('singleton', 'boolean', (column) => column.primaryKey().defaultTo(true).check(sql`singleton`))
    .addColumn('id', 'uuid', (column) => column.notNull().defaultTo(sql`gen_random_uuid()`))
    .addColumn('position', 'bigint', notNull)
    .addColumn('hash', 'text', notNull)
    .execute();
  await db
    .insertInto('log_head')
    .values({ position: 0, hash: '0'.repeat(64) })
    .execute();

  await db.schema
    .createTable('cursors')
    .addColumn('kind', 'text', notNull)
    .addColumn('namespace', 'text', notNull)
    .addColumn('epoch', 'integer', notNull)
    .addColumn('resource_version', 'text')
    .addColumn('at', 'timestamptz(3)', notNull)
    .addPrimaryKeyConstraint('cursors_pkey', ['kind', 'namespace'])
    .execute();

  // The schema builder cannot express compression, functions or triggers.
  await sql`
    do $$ begin
      alter table full_bodies alter body set compression lz4;
    exception when feature_not_supported then null;
    end $$;

    create function body_of(record records) returns text language sql stable as $$
      select case when record.base is null then record.body else (
        select coalesce((
          select string_agg(
            case json_typeof(step) when 'string' then step #>> '{}' else substr(whole.body, (step ->> 0)::int + 1, (step ->> 1)::int) end,
            '' order by index)
          from json_array_elements(record.body::json) with ordinality as steps (step, index)
        ), whole.body)
        from full_bodies as whole where whole.position = record.base
      ) end $$;

    create function refuse_to_change_records() returns trigger language plpgsql as $$
    begin
      raise exception 'the log is append-only: % on % is refused', tg_op, tg_table_name;
    end $$;
    create trigger records_are_append_only before update or truncate on records
      for each statement execute function refuse_to_change_records();
    create trigger full_bodies_are_append_only before update or truncate on full_bodies
      for each statement execute function refuse_to_change_records();

    -- A pruning sets sexton.prune_up_to for its own transaction, and may delete up to that position.
    create trigger records_go_only_by_pruning before delete on records for each row
      when (old.position > coalesce(nullif(current_setting('sexton.prune_up_to', true), '')::bigint, 0))
      execute function refuse_to_change_records();
    create trigger full_bodies_go_only_by_pruning before delete on full_bodies for each row
      when (old.position > coalesce(nullif(current_setting('sexton.prune_up_to', true), '')::bigint, 0))
      execute function refuse_to_change_records();
  `.execute(db);
}
