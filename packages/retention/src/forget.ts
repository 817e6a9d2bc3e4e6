import type { Snapshot, Store } from '@sexton/engine';
import {
  addressOf,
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
import { isFinal, objectNamed, type Row, rowOf } from '@sexton/state';

/** However much is pruned, the dead must stay dead for as long as a late event could still come. */
export const REMEMBER_MS = 86_400_000;
const BATCH_SIZE = 1000;

/** What their last life said, or that it ended, bears on objects that do not name them by uid. */
const LASTING_KINDS = [...POLICY_KINDS, CRD];

type Forgetting = Omit<EntryOf<'forgotten'>, 'type' | 'upTo'>;
type Sideline = Exclude<keyof Forgetting, 'uids'>;

/** Takes out of the projections what ended before the cut, and is no part of any later story. Returns how many objects. */
export async function forget(store: Store, upTo: number, now: Instant): Promise<number> {
  const before = plus(now, -REMEMBER_MS);
  const record = async (some: Partial<Forgetting>): Promise<void> => {
    if (Object.values(some).flat().length === 0) return;
    await store.append((log) =>
      log.add({
        type: 'forgotten',
        upTo,
        uids: [],
        reads: [],
        lists: [],
        audits: [],
        teardowns: [],
        gaps: [],
        ...some,
      }),
    );
  };

  // The latest go first, as an object is remembered for as long as anything that it took with it is.
  let count = 0;
  for (let below = upTo + 1; below > 0; ) {
    const where = { gonePosition: { below }, goneAt: { below: before } };
    const [batch, uids] = await store.read(async (snapshot) => {
      const batch = await snapshot.select('objects', {
        where,
        orderBy: 'gonePosition',
        descending: true,
        limit: BATCH_SIZE,
      });
      return [batch, await unneededAmong(snapshot, batch)] as const;
    });
    await record({ uids });
    [count, below] = [
      count + batch.filter(({ uid }) => uids.includes(uid)).length,
      batch.at(-1)?.gonePosition ?? 0,
    ];
  }

  for (const table of ['reads', 'lists', 'audits', 'teardowns', 'gaps'] as const) {
    for (let below = upTo + 1; below > 0; ) {
      const query = {
        where: { position: { below }, [table === 'audits' ? 'answeredAt' : 'at']: { below: before } },
        orderBy: 'position',
        descending: true,
        limit: BATCH_SIZE,
      } as const;
      const [batch, keys] = await store.read(async (snapshot) => {
        const batch = await snapshot.select(table, query);
        return [batch, await SPENT[table](snapshot, batch as never)] as const;
      });
      await record({ [table]: [...new Set(keys)] });
      below = batch.at(-1)?.position ?? 0;
    }
  }
  return count;
}

async function unneededAmong(snapshot: Snapshot, batch: readonly Row<'objects'>[]): Promise<string[]> {
  const uid = { in: batch.map((object) => object.uid) };
  const cursors = await snapshot.cursors();
  const linked = new Set(
    (
      await snapshot.tally('verdicts', ['triggerAddress'], { triggerAddress: { in: batch.map(addressOf) } })
    ).map((row) => row.triggerAddress),
  );
  const isSettled = await snapshot.evaluate((view) =>
    batch.map((object) => {
      const isConsulted =
        objectNamed(view, object)?.uid === object.uid &&
        (LASTING_KINDS.includes(object.kind) || linked.has(addressOf(object)));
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
const SPENT: {
  readonly [Table in Sideline]: (snapshot: Snapshot, rows: readonly Row<Table>[]) => Promise<string[]>;
} = {
  async reads(snapshot, rows) {
    const address = { in: rows.map((row) => row.address) };
    const inUse = new Set([
      ...(await snapshot.tally('verdicts', ['triggerAddress'], { triggerAddress: address })).map(
        (row) => row.triggerAddress,
      ),
      ...(await snapshot.tally('writes', ['address'], { address })).map((row) => row.address),
    ]);
    return address.in.filter((each) => !inUse.has(each));
  },
  async lists(snapshot, rows) {
    const namespace = { in: rows.map((row) => row.namespace) };
    const inUse = new Set(
      (await snapshot.tally('objects', ['namespace'], { namespace, goneAt: null })).map(
        (row) => row.namespace,
      ),
    );
    return namespace.in.filter((each) => each !== '*' && !inUse.has(each));
  },
  async audits(snapshot, rows) {
    // A deletion that came to its state long after the latest of them is none of theirs.
    const at = {
      atMost: plus(latest(instantOf(0), ...rows.map(({ answeredAt }) => answeredAt)), REMEMBER_MS),
    };
    const remembered = [
      ...(await snapshot.select('deletions', { where: { name: { in: rows.map((row) => row.name) } } })),
      ...(await snapshot.select('deletions', {
        where: { namespace: { in: rows.flatMap((row) => (row.name === '' ? row.namespace : [])) }, at },
      })),
    ];
    const bornAt = new Map<string, Instant>();
    for (const [address, createdAt] of await snapshot.evaluate((view) =>
      remembered.flatMap((row) =>
        requestAddressesOf(view, row).map(
          (address) => [address, rowOf(view, 'objects', row.uid)?.createdAt ?? ''] as const,
        ),
      ),
    ))
      if (createdAt <= (bornAt.get(address) ?? createdAt)) bornAt.set(address, createdAt);
    return rows.flatMap(({ id, address, answeredAt }) =>
      bornAt.has(address) && String(bornAt.get(address)) <= answeredAt ? [] : id,
    );
  },
  async teardowns(snapshot, rows) {
    const teardown = { in: rows.map(({ position }) => position) };
    const inUse = new Set(
      (await snapshot.tally('teardown_steps', ['teardown'], { teardown })).map((row) => row.teardown),
    );
    return teardown.in.filter((each) => !inUse.has(each)).map(String);
  },
  gaps: async (_snapshot, rows) => rows.map(({ position }) => String(position)),
};
