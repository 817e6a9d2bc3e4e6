import type { Column, TableName } from '@sexton/state';

type Test = '' | ' is null' | ' is not null' | ` <> '${string}'`;

interface Index<Table extends TableName> {
  readonly on: readonly Column<Table>[];
  /** Only rows that meet all of these conditions are indexed. */
  readonly where?: readonly `${Column<Table>}${Test}`[];
  readonly using?: 'hash';
}

/** The secondary indexes of each projection, by name. */
export const PROJECTION_INDEXES: { readonly [Table in TableName]?: Record<string, Index<Table>> } = {
  objects: {
    objects_alive: { on: ['kind', 'uid'], where: ['goneAt is null'] },
    objects_by_namespace: { on: ['namespace'], where: ['goneAt is null'] },
    objects_over_time: { on: ['kind', 'namespace', 'firstSeenAt'] },
    objects_by_implicit_owner: {
      on: ['implicitOwner'],
      where: ['goneAt is null', 'implicitOwner is not null'],
    },
    objects_gone: { on: ['gonePosition'], where: ['gonePosition is not null'] },
    objects_by_last_use: { on: ['lastUsePosition'], where: ['lastUsePosition is not null'] },
    // A hash index has no limit on the length of a name.
    objects_by_name: { on: ['name'], using: 'hash' },
  },
  ownership: { ownership_by_owner: { on: ['ownerUid'] } },
  object_references: {
    references_by_target: { on: ['target'], where: ['target is not null'] },
    references_by_mention: { on: ['mention'], where: ['mention is not null'] },
    references_by_alias: { on: ['alias'], where: ['alias is not null'] },
  },
  verdicts: {
    verdicts_by_trigger: { on: ['triggerAddress'], where: ['triggerAddress is not null'] },
    verdicts_by_trigger_uid: { on: ['triggerUid'], where: ['triggerUid is not null'] },
    verdicts_by_wake: { on: ['wakeAt'], where: ['wakeAt is not null'] },
    verdicts_needing_read: { on: ['action', 'decision'], where: ['needsRead'] },
    verdicts_needing_list: { on: ['action', 'decision'], where: ['needsList'] },
    verdicts_under_way: { on: ['uid'], where: ["action <> 'none'"] },
  },
  downstreams: { downstreams_by_trigger: { on: ['triggerUid'] } },
  attempts: {
    attempts_open: { on: ['position'], where: ['result is null'] },
    attempts_by_retry: { on: ['retryAt'], where: ['retryAt is not null'] },
  },
  deletions: {
    deletions_by_position: { on: ['position'] },
    deletions_by_state: { on: ['state', 'position'] },
    deletions_owed: { on: ['decision'], where: ['owedAt is not null'] },
  },
  audits: { audits_by_address: { on: ['address', 'receivedAt'] } },
  generated: {
    generated_by_trigger: { on: ['triggerUid'] },
    generated_by_address: { on: ['address'], where: ['closedAs is null'] },
  },
  writes: {
    writes_by_address: { on: ['address'] },
    writes_by_state: { on: ['state', 'decision'] },
    writes_by_wake: { on: ['wakeAt'], where: ['wakeAt is not null'] },
    writes_owed: { on: ['decision'], where: ['owedAt is not null'] },
  },
  reconciliations: { reconciliations_by_wake: { on: ['wakeAt'], where: ['wakeAt is not null'] } },
  dependencies: { dependencies_by_key: { on: ['key'] } },
  teardown_steps: { teardown_steps_by_teardown: { on: ['teardown'] } },
};
