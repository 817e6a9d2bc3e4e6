import type { Snapshot, Store } from '@sexton/engine';
import { EVERYWHERE, namespaceOfUnrecorded } from '@sexton/guards';
import {
  addressOf,
  addTo,
  CRD,
  type EntryOf,
  type Instant,
  instantOf,
  latest,
  POLICY_KINDS,
  plus,
  SLOTS,
} from '@sexton/model';
import { requestAddressesOf } from '@sexton/queries';
import {
  type Column,
  isFinal,
  objectNamed,
  type Row,
  rowOf,
  type TableName,
  type Where,
} from '@sexton/state';

/** However much is pruned, a deleted object is remembered for as long as a late event could still bring it back. */
export const REMEMBER_MS = 86_400_000;
const BATCH_SIZE = 1000;

/** The last object of such a name matters even once it is gone, to objects that do not name it by uid. */
const LASTING_KINDS = [...POLICY_KINDS, CRD];

type Forgotten = Omit<EntryOf<'forgotten'>, 'type' | 'upTo'>;
type OtherTable = Exclude<keyof Forgotten, 'uids'>;
const NOTHING: Forgotten = { uids: [], reads: [], lists: [], audits: [], teardowns: [], gaps: [] };

/** Takes out of the projections what ended before the cut, and that nothing later refers to. Returns how many objects. */
export async function forget(store: Store, upTo: number, now: Instant): Promise<number> {
  const isOld = { below: plus(now, -REMEMBER_MS) };

  /** Goes through a table's old rows a batch at a time, the latest first, and forgets the keys that `choose` gives. */
  async function sweep<Name extends TableName>(
    table: Name,
    [orderBy, time]: [position: Column<Name>, time: string],
    field: keyof Forgotten,
    choose: (snapshot: Snapshot, batch: readonly Row<Name>[]) => Promise<string[]>,
  ): Promise<void> {
    for (let below = upTo + 1; below > 0; ) {
      const where = { [orderBy]: { below }, [time]: isOld } as Where<Name>;
      const keys = await store.read(async (snapshot) => {
        const batch = await snapshot.select(table, { where, orderBy, descending: true, limit: BATCH_SIZE });
        below = Number(batch.at(-1)?.[orderBy] ?? 0);
        return [...new Set(await choose(snapshot, batch))];
      });
      if (keys.length > 0)
        await store.append((log) => log.add({ type: 'forgotten', upTo, ...NOTHING, [field]: keys }));
    }
  }

  // The order matters: an object is remembered for as long as anything that it took with it is.
  let count = 0;
  await sweep('objects', ['gonePosition', 'goneAt'], 'uids', async (snapshot, batch) => {
    const uids = await unneededAmong(snapshot, batch);
    count += batch.filter(({ uid }) => uids.includes(uid)).length;
    return uids;
  });
  for (const table of ['reads', 'lists', 'audits', 'teardowns', 'gaps'] as const)
    await sweep(table, ['position', table === 'audits' ? 'answeredAt' : 'at'], table, UNUSED[table] as never);
  return count;
}

/** Those of some values that no row of a table has in a column. */
async function absentFrom<Name extends TableName, Value extends string | number>(
  snapshot: Snapshot,
  [table, column]: [Name, Column<Name>],
  values: readonly Value[],
  where: Where<Name> = {},
): Promise<Value[]> {
  const rows = await snapshot.tally(table, [column], { ...where, [column]: { in: values } });
  const present = new Set<unknown>(rows.map((row) => row[column]));
  return values.filter((value) => !present.has(value));
}

async function unneededAmong(snapshot: Snapshot, batch: readonly Row<'objects'>[]): Promise<string[]> {
  const uid = { in: batch.map((object) => object.uid) };
  const cursors = await snapshot.cursors();
  const unlinked = new Set(await absentFrom(snapshot, ['verdicts', 'triggerAddress'], batch.map(addressOf)));
  const isSettled = await snapshot.evaluate((view) =>
    batch.map((object) => {
      const isConsulted =
        objectNamed(view, object)?.uid === object.uid &&
        (LASTING_KINDS.includes(object.kind) || !unlinked.has(addressOf(object)));
      // A watch that has not come as far as the deletion could yet show the object alive.
      const mayReappear =
        object.goneEvidence === 'not-found' &&
        cursors.some(
          ({ kind, resourceVersion, at }) =>
            kind === object.kind && resourceVersion !== null && at < plus(object.goneAt ?? at, REMEMBER_MS),
        );
      const deletion = rowOf(view, 'deletions', object.uid);
      return (
        !isConsulted &&
        !mayReappear &&
        (!deletion || isFinal(deletion.state)) &&
        view.rows('attempts', object.uid).every(({ slot }) => slot === SLOTS.delete)
      );
    }),
  );
  const unneeded = new Set(uid.in.filter((_, index) => isSettled[index]));

  const generated = await snapshot.select('generated', { where: { triggerUid: uid } });
  const ties = [
    ...(await snapshot.select('ownership', { where: { ownerUid: uid } })).flatMap((row) =>
      row.endedAs === 'dropped' ? [] : { cause: row.ownerUid, effect: row.uid },
    ),
    ...[...(await snapshot.select('downstreams', { where: { triggerUid: uid } })), ...generated].flatMap(
      (row) =>
        row.closedAs === 'unlinked' || row.closedAs === 'absent'
          ? []
          : { cause: row.triggerUid ?? '', effect: row.uid },
    ),
  ];
  for (let size = -1; size !== unneeded.size; ) {
    size = unneeded.size;
    for (const { cause, effect } of ties) if (!unneeded.has(effect)) unneeded.delete(cause);
  }
  const neverMade = generated.filter(
    ({ closedAs, triggerUid }) => closedAs === 'absent' && unneeded.has(triggerUid),
  );
  return [...unneeded, ...neverMade.map((row) => row.uid)];
}

/** For each table, the keys of those among some old rows that nothing rests on. */
const UNUSED: {
  readonly [Table in OtherTable]: (snapshot: Snapshot, rows: readonly Row<Table>[]) => Promise<string[]>;
} = {
  async reads(snapshot, rows) {
    const addresses = rows.map((row) => row.address);
    const unlinked = await absentFrom(snapshot, ['verdicts', 'triggerAddress'], addresses);
    return absentFrom(snapshot, ['writes', 'address'], unlinked);
  },
  async lists(snapshot, rows) {
    const namespaces = rows.map((row) => row.namespace).filter((each) => each !== EVERYWHERE);
    const homeOf = (scope: string): string => namespaceOfUnrecorded(scope) ?? scope;
    const empty = await absentFrom(snapshot, ['objects', 'namespace'], namespaces.map(homeOf), {
      goneAt: null,
    });
    return namespaces.filter((scope) => empty.includes(homeOf(scope)));
  },
  async audits(snapshot, rows) {
    // A deletion that came to its state long after the latest of them was not caused by any of them.
    const at = {
      atMost: plus(latest(instantOf(0), ...rows.map(({ answeredAt }) => answeredAt)), REMEMBER_MS),
    };
    const remembered = [
      ...(await snapshot.select('deletions', { where: { name: { in: rows.map((row) => row.name) } } })),
      ...(await snapshot.select('deletions', {
        where: { namespace: { in: rows.flatMap((row) => (row.name === '' ? row.namespace : [])) }, at },
      })),
    ];
    const createdAt = new Map<string, Instant[]>();
    const creations = await snapshot.evaluate((view) =>
      remembered.map((row) => [requestAddressesOf(view, row), rowOf(view, 'objects', row.uid)] as const),
    );
    for (const [addresses, object] of creations)
      for (const address of addresses) addTo(createdAt, address, object?.createdAt ?? '');
    // A request stays if it could have deleted an object that is still remembered.
    return rows.flatMap(({ id, address, answeredAt }) =>
      createdAt.get(address)?.some((at) => at <= answeredAt) ? [] : id,
    );
  },
  async teardowns(snapshot, rows) {
    const positions = rows.map((row) => row.position);
    return (await absentFrom(snapshot, ['teardown_steps', 'teardown'], positions)).map(String);
  },
  gaps: async (_snapshot, rows) => rows.map(({ position }) => String(position)),
};
