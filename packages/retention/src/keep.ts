import type { StoreReader } from '@sexton/engine';
import { digestOfKept, type KeptRecord, type PackedTables, pagesOf } from '@sexton/log';
import {
  batchesOf,
  decodeRecord,
  isOfGeneration,
  parseJson,
  type StoredRecord,
  storedTypesOf,
} from '@sexton/model';
import { type Row, redactStored, rowOf, type TableName } from '@sexton/state';

const BATCH_SIZE = 1000;

type Positions = readonly (number | null | undefined)[];

/** The records that a row rests on, and that a decision made from it can cite. */
const CITED: { readonly [Table in TableName]?: (row: Row<Table>) => Positions } = {
  cluster: (row) => [row.discoveryPosition],
  objects: (row) => [row.position, row.leavingPosition, row.gonePosition],
  verdicts: (row) => [row.decision, row.trip, row.approval],
  attempts: (row) => [row.position, row.decision],
  generated: (row) => [row.attempt, row.answered],
  writes: (row) => [row.decision],
  reconciliations: (row) => [row.decision, row.changedPosition],
  rules: (row) => [row.version, row.trip],
  ...Object.fromEntries(
    ['seals', 'coverage', 'reads', 'lists', 'pauses', 'clocks', 'teardowns'].map((table) => [
      table,
      (row: { position: number }) => [row.position],
    ]),
  ),
};

/** Whatever of these has been forgotten since the cut needs no records. */
const FORGETTABLE: readonly TableName[] = [
  'objects',
  'seals',
  'attempts',
  'generated',
  'reads',
  'lists',
  'teardowns',
];

/** A deletion that is still listed keeps all of its records. */
const DELETION_RECORDS = (['gone', 'decision', 'attempt', 'outcome'] as const).flatMap(storedTypesOf);

/** The records up to a cut that must stay, given the projections as they stood there. They come in ascending order. */
export async function* recordsToKeep(
  store: StoreReader,
  atCut: PackedTables,
  cut: number,
): AsyncGenerator<KeptRecord[]> {
  const positions = new Set([cut]);
  const keep = (cited: Positions): void => {
    for (const position of cited) if (position && position <= cut) positions.add(position);
  };
  const living = new Set<number>();
  for (const [, [object]] of atCut.partitions('objects'))
    if (object && !object.goneAt) living.add(object.position);
  keep([...living]);

  const tombstones = new Set<string>();
  for (const [table, cite] of Object.entries(CITED) as [TableName, (row: Row<TableName>) => Positions][]) {
    for (const batch of batchesOf(atCut.partitions(table), BATCH_SIZE)) {
      const remembered = FORGETTABLE.includes(table)
        ? await store.readCommitted((snapshot) =>
            snapshot.evaluate((view) => batch.filter(([key]) => view.rows(table, key).length > 0)),
          )
        : batch;
      for (const [key, rows] of remembered) {
        keep(rows.flatMap(cite));
        if (table === 'objects' && (rows[0] as Row<'objects'>).goneAt) tombstones.add(key);
      }
    }
  }

  const onlyEvidence = new Set<number>();
  for (const type of DELETION_RECORDS) {
    const citesEvidence = storedTypesOf('decision').includes(type);
    for await (const page of pagesOf(store, { type, upTo: citesEvidence ? undefined : cut })) {
      for (const stored of page) {
        const isOfTombstone = tombstones.has(stored.subject ?? '');
        if (!isOfTombstone && stored.position <= cut && !positions.has(stored.position)) continue;
        const { entry } = decodeRecord(stored);
        // What was generated for a trigger is not part of the trigger's deletion.
        if (isOfTombstone && !isOfGeneration(entry)) keep([stored.position]);
        const stays = stored.position > cut || positions.has(stored.position);
        if (!stays || entry.type !== 'decision' || !('evidence' in entry)) continue;
        for (const { position } of entry.evidence) {
          if (position <= cut && !positions.has(position)) onlyEvidence.add(position);
          keep([position]);
        }
      }
    }
  }

  const [cluster] = await store.read((snapshot) => snapshot.select('cluster'));
  /** Pruning is how a stored password is removed, and a decision can stand, and cite it, for as long as its object lives. */
  const isOutdatedSecret = (stored: StoredRecord): boolean => {
    if (stored.body === null || !onlyEvidence.has(stored.position)) return false;
    const object = rowOf(atCut, 'objects', stored.subject ?? '');
    if (!object || object.goneAt) return false;
    return redactStored(parseJson(stored.body), object.kind, cluster).length > 0;
  };

  const inOrder = [...positions].sort((a, b) => a - b);
  for (const batch of batchesOf(inOrder, BATCH_SIZE)) {
    for await (const page of pagesOf(store, { positions: batch, upTo: batch.at(-1), withBodies: true }))
      yield page
        .filter((record) => !isOutdatedSecret(record))
        .map((record) => [record.position, digestOfKept(record), living.has(record.position)]);
  }
}
