import { sql } from 'kysely';
import type { Database } from '../postgres/database.ts';

/** Creates whichever projections are missing. Columns mirror the row schemas in core. */
export async function createProjections(db: Database): Promise<void> {
  await sql`
    create table if not exists checkpoint (
      singleton boolean primary key default true check (singleton),
      position bigint not null,
      rebuild_id uuid not null default gen_random_uuid(),
      version integer not null
    );

    create table if not exists cluster (
      authority text primary key, uid text, server text not null,
      epoch integer not null, epoch_at timestamptz not null,
      namespaces text[] not null, watch text[], ignore text[] not null, redacted_fields jsonb not null,
      discovery_failures jsonb not null, protection jsonb not null, rule_file_errors text[] not null
    );

    create table if not exists pauses (position bigint primary key, at timestamptz not null, by jsonb not null, note text);

    create table if not exists clocks (position bigint primary key, at timestamptz not null, offset_ms bigint not null);

    create table if not exists prunings (position bigint primary key, at timestamptz not null, cut jsonb not null);

    create table if not exists leaders (
      role text primary key, term bigint not null, process text not null, active boolean not null,
      heartbeat_at timestamptz not null, current_at timestamptz, laggard text, steady_since timestamptz not null,
      settled_basis bigint not null, backlogged boolean not null,
      pass_at timestamptz not null, pass_differences integer not null
    );

    create table if not exists kinds (
      kind text primary key, version text not null, plural text not null, namespaced boolean not null,
      short_names text[] not null, verbs text[] not null, served boolean not null
    );

    create table if not exists coverage (
      kind text not null, namespace text not null, state text not null, failure text, message text,
      missing_verbs text[] not null, resumed boolean not null, epoch integer not null,
      position bigint not null, since timestamptz not null, live_position bigint, view_position bigint not null, lost jsonb,
      primary key (kind, namespace)
    );

    create table if not exists gaps (
      position bigint primary key, code text not null, kind text, since timestamptz not null, at timestamptz not null
    );

    create table if not exists rules (
      name text primary key, version bigint not null, at timestamptz not null,
      source text not null, origin text not null, kinds text[] not null, spec jsonb, problem text, trip bigint,
      rule_kind text not null, born bigint not null, removed boolean not null, removal_doubt text
    );

    create table if not exists objects (
      uid text primary key, kind text not null, namespace text not null, name text not null,
      resource_version text not null, created_at timestamptz, terminating boolean not null,
      finalizers text[] not null, redacted text[] not null, epoch integer not null,
      position bigint not null, changed_at timestamptz not null, first_seen_at timestamptz not null,
      kept_by text, part_of text, shape_position bigint not null, leaving_position bigint,
      implicit_owner text, former_implicit_owners text[] not null,
      gone_position bigint, gone_at timestamptz, gone_evidence text
    );
    create index if not exists objects_alive on objects (kind, uid) where gone_at is null;
    create index if not exists objects_by_namespace on objects (namespace) where gone_at is null;
    create index if not exists objects_by_implicit_owner on objects (implicit_owner)
      where gone_at is null and implicit_owner is not null;
    create index if not exists objects_gone on objects (gone_position) where gone_position is not null;
    -- A hash index has no limit on the length of a name.
    create index if not exists objects_by_name on objects using hash (name);

    create table if not exists names (address text primary key, uid text not null);

    create table if not exists ownership (
      uid text not null, owner_uid text not null, owner_kind text not null, owner_name text not null,
      controller boolean not null, ended_as text,
      primary key (uid, owner_uid)
    );
    create index if not exists ownership_by_owner on ownership (owner_uid);

    create table if not exists policies (uid text primary key, rules jsonb not null);

    create table if not exists verdicts (
      uid text not null, rule text not null, rule_version bigint not null, mode text not null,
      action text not null, reason text not null, detail text not null,
      decision bigint not null, basis bigint not null, at timestamptz not null, epoch integer not null,
      resource_version text not null, since timestamptz, wake_at timestamptz, needs_read boolean not null,
      trigger_kind text, trigger_address text, trigger_uid text, link jsonb, evidence jsonb not null,
      namespace text not null, holds text[] not null, needs_list boolean not null, radius jsonb,
      claim text, claim_basis bigint not null, trip bigint, approval bigint, waived text[] not null,
      attempted boolean not null,
      primary key (uid, rule)
    );
    create index if not exists verdicts_by_trigger on verdicts (trigger_address) where trigger_address is not null;
    create index if not exists verdicts_by_trigger_uid on verdicts (trigger_uid) where trigger_uid is not null;
    create index if not exists verdicts_by_wake on verdicts (wake_at) where wake_at is not null;
    create index if not exists verdicts_needing_read on verdicts (action, decision) where needs_read;
    create index if not exists verdicts_needing_list on verdicts (action, decision) where needs_list;
    create index if not exists verdicts_under_way on verdicts (uid) where action <> 'none';

    create table if not exists downstreams (
      uid text not null, rule text not null, trigger_uid text, trigger_kind text not null,
      trigger_namespace text not null, trigger_name text not null, closed_as text, closed_at timestamptz,
      primary key (uid, rule)
    );
    create index if not exists downstreams_by_trigger on downstreams (trigger_uid);

    create table if not exists reads (
      address text primary key, kind text not null, namespace text not null, name text not null,
      position bigint not null, basis bigint not null, started_at timestamptz not null, at timestamptz not null,
      result text not null, found_uid text, unseen_uids text[] not null, failure text, message text
    );

    create table if not exists lists (
      namespace text not null, kind text not null, epoch integer not null, position bigint not null,
      started_at timestamptz not null, at timestamptz not null, members jsonb not null, failure jsonb,
      primary key (namespace, kind)
    );

    create table if not exists fights (
      address text primary key, uid text not null, at timestamptz not null, trigger_uid text, earlier integer not null
    );

    create table if not exists attempts (
      uid text primary key, position bigint not null, decision bigint not null, rule text, teardown bigint,
      resource_version text not null, process text not null, at timestamptz not null, count integer not null,
      epoch integer not null, result text, failure text, message text, retry_at timestamptz, unanswered_version text
    );
    create index if not exists attempts_open on attempts (position) where result is null;

    create table if not exists budgets (rule text primary key, spent jsonb not null, due integer not null, unsure integer not null);

    create table if not exists outcomes (
      rule text not null, outcome text not null, count bigint not null,
      primary key (rule, outcome)
    );

    create table if not exists deletions (
      uid text primary key, kind text not null, namespace text not null, name text not null,
      state text not null, reason text not null, detail text not null, rule text, decision bigint,
      position bigint not null, at timestamptz not null, owed_at timestamptz
    );
    create index if not exists deletions_by_position on deletions (position);
    create index if not exists deletions_by_state on deletions (state, position);
    create index if not exists deletions_owed on deletions (position) where owed_at is not null;

    create table if not exists transitions (like deletions, primary key (position));

    create table if not exists audits (
      id text primary key, address text not null, position bigint not null, audit_id text not null,
      verb text not null, resource text not null, namespace text not null, name text not null, uid text,
      label_selector text not null, field_selector text not null, username text not null, "as" text,
      user_agent text not null, source_ip text, received_at timestamptz not null, answered_at timestamptz not null
    );
    create index if not exists audits_by_address on audits (address, received_at);

    create table if not exists triggers (uid text primary key, rule text not null);

    create table if not exists generated (
      uid text primary key, kind text not null, namespace text not null, name text not null, address text not null,
      rule text not null, template integer not null, trigger jsonb not null, trigger_uid text not null,
      trigger_kind text not null, tenure bigint, lineage text[] not null, attempt bigint not null,
      at timestamptz not null, answered bigint, applied text[] not null, accepted text, closed_as text
    );
    create index if not exists generated_by_trigger on generated (trigger_uid);
    create index if not exists generated_by_address on generated (address) where closed_as is null;

    create table if not exists writes (
      uid text not null, slot text not null, rule text not null, epoch integer not null,
      trigger jsonb not null, trigger_kind text not null, target jsonb not null, address text not null,
      namespace text not null, action text not null, verb text, reason text not null, detail text not null,
      aim text, change text, tenure bigint, wake_at timestamptz, evidence jsonb not null, decision bigint not null, basis bigint not null,
      state text not null, at timestamptz not null, owed_at timestamptz,
      primary key (uid, slot)
    );
    create index if not exists writes_by_address on writes (address);
    create index if not exists writes_by_state on writes (state, decision);
    create index if not exists writes_by_wake on writes (wake_at) where wake_at is not null;
    create index if not exists writes_owed on writes (decision) where owed_at is not null;

    create table if not exists write_attempts (
      uid text not null, slot text not null, rule text not null, position bigint not null, verb text not null,
      aim text not null, change text, target_uid text, resource_version text, manifest text,
      process text not null, at timestamptz not null,
      streak integer not null, result text, failure text, message text, retry_at timestamptz, overtaken_version text,
      primary key (uid, slot)
    );
    create index if not exists write_attempts_open on write_attempts (position) where result is null;

    create table if not exists teardowns (
      position bigint primary key, at timestamptz not null, epoch integer not null, by jsonb not null,
      sources text[] not null, input_digest text not null, protection jsonb not null, named_kinds text[] not null,
      consent text not null, accounted text[] not null, wave integer, listed_at timestamptz not null, ended_as text
    );

    create table if not exists teardown_steps (
      uid text not null, teardown bigint not null, kind text not null, namespace text not null, name text not null,
      address text not null, action text not null, reason text not null, detail text not null, wave integer,
      needed_by text[] not null, belongs_to text[], hold jsonb, outcome text,
      primary key (uid, teardown)
    );
    create index if not exists teardown_steps_by_teardown on teardown_steps (teardown);

    do $$ begin
      if to_regclass('bodies') is null then
        create view bodies as
          select objects.uid, body_of(records) as body
          from objects join records on records.position = objects.position
          where objects.gone_at is null and records.body_length is not null;
      end if;
    end $$;
  `.execute(db);
}
