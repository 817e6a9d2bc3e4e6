import type { Clock, StoreReader } from '@sexton/engine';
import { describeObject, digText, type JsonObject, Problem } from '@sexton/model';
import type { Queries } from '@sexton/protocol';
import {
  findKind,
  listed,
  type PageQuery,
  readTimeline,
  searchPages,
  type WhyQuery,
  type WriteItem,
} from '@sexton/queries';
import { restrictBlockers } from './restrict-blockers.ts';
import { restrictFamily, restrictTree } from './restrict-graphs.ts';
import { restrictRestoration } from './restrict-restoration.ts';
import { describeCaller, restrictStatus } from './restrict-status.ts';
import { restrictWhy } from './restrict-why.ts';
import { filterBy, type Named, type Rights } from './rights.ts';
import { RESTRICTED, redactCaveats, redactDeletion, redactWrite, WITHHELD } from './withheld.ts';

/** Restricts the queries to what one caller may see. No access review is made while a snapshot is open. */
export async function queriesFor(
  rights: Rights,
  queries: Queries,
  store: StoreReader,
  clock: Clock,
): Promise<Queries> {
  const guarded: Queries = {
    ...queries,
    status: async () => ({ ...(await queries.status()), caller: await describeCaller(rights) }),
    export: () => rights.require('export').then(queries.export),
  };
  if (await rights.mayViewAll()) return guarded;

  const sees = (object: Named): Promise<boolean> => rights.may('get', object);
  const lists = (object: Named): Promise<boolean> => rights.mayList(object);
  const found = <Query extends WhyQuery>(query: Query): Promise<Query> => findVisible(store, query, sees);
  return {
    export: guarded.export,
    validate: queries.validate,
    replay: (range) => rights.requireViewAll('A replay').then(() => queries.replay(range)),
    backtest: (query) => rights.requireViewAll('A backtest').then(() => queries.backtest(query)),
    status: async () => restrictStatus(await guarded.status(), store, rights),
    why: async (query) => restrictWhy(await queries.why(await found(query)), store, rights),
    tree: async (query) => restrictTree(await queries.tree(await found(query)), sees),
    async deletions(query) {
      if (query.cascade) await rights.requireViewAll('Following the deletions of a user');
      const page = await visiblePage(query, queries.deletions, lists);
      const items = await Promise.all(
        page.items.map(async ({ referrerCount: _, ...item }) => {
          const hiddenFrom = (await Promise.all((item.causes ?? []).map(lists))).indexOf(false);
          const cut = { causes: item.causes?.slice(0, hiddenFrom), causesTruncated: false, teardown: null };
          return { ...redactDeletion(item), ...(hiddenFrom >= 0 && cut) };
        }),
      );
      return { ...redactCaveats(page), items };
    },
    search: async (query) => redactCaveats(await visiblePage(query, queries.search, lists)),
    async transitions(query) {
      const page = await queries.transitions(query);
      return { ...page, items: (await filterBy(page.items, lists)).map(redactDeletion) };
    },
    async timeline(query) {
      const scopes = await store.read((snapshot) => snapshot.tally('deletions', ['kind', 'namespace']));
      return redactCaveats(await readTimeline(store, clock, query, await rights.visibleScopes(scopes)));
    },
    rules: async () => ({ items: await rights.visibleRules((await queries.rules()).items) }),
    family: async (query) => restrictFamily(await queries.family(await found(query)), lists),
    async generated(query) {
      const listsBoth = async (item: WriteItem): Promise<boolean> =>
        (await lists(item)) && lists(item.trigger);
      const page = await visiblePage(query, queries.generated, listsBoth);
      return { ...redactCaveats(page), items: page.items.map(redactWrite) };
    },
    history: async (query) => redactCaveats(await queries.history(await found(query))),
    cluster: queries.cluster,
    async objects(query) {
      const { namespace = '', name = '' } = query;
      const kind = await store.read((snapshot) => findKind(snapshot, query.kind));
      const may = (uid?: string): Promise<boolean> =>
        rights.may('get', { kind, namespace, name, ...(uid && { uid }) });
      if (!(await may()))
        throw new Problem(
          'forbidden',
          `${rights.username} may not get ${describeObject({ kind, namespace, name })}.`,
        );
      const page = await queries.objects(query);
      const items = await filterBy(page.items, (item) => may(digText(item as JsonObject, 'metadata', 'uid')));
      return { ...page, items, unseen: redactCaveats(page).unseen.filter((note) => note !== RESTRICTED) };
    },
    async changes(query) {
      const reply = await queries.changes(query);
      const items = (await filterBy(reply.items, lists)).map(async (item) =>
        item.topOwner && !(await lists(item.topOwner)) ? { ...item, topOwner: null } : item,
      );
      return { ...redactCaveats(reply), items: await Promise.all(items) };
    },
    async stuck(query) {
      const reply = await queries.stuck(query);
      const items = (await filterBy(reply.items, lists)).map(async (item) => ({
        ...item,
        blockers: await restrictBlockers(item.blockers, lists),
        blockersTruncated: false,
      }));
      return { ...redactCaveats(reply), items: await Promise.all(items) };
    },
    async scan(query) {
      // Whether a namespace exists is not theirs to learn, and so it is not asked.
      const { items, unchecked, unseen } = await queries.scan({ ...query, namespace: undefined });
      const asked = items.filter(({ namespace }) => namespace === (query.namespace ?? namespace));
      const visible = (await filterBy(asked, lists)).map((item) => ({ ...item, evidence: WITHHELD }));
      const kinds = unchecked.map((each) => ({ ...each, message: WITHHELD }));
      return redactCaveats({
        items: visible,
        belowConfidence: 0,
        scanned: visible.length,
        unchecked: kinds,
        unseen,
      });
    },
    async restore({ object, ...query }) {
      if (query.teardown !== undefined) await rights.requireViewAll('Undoing a teardown');
      const asked = object === undefined ? query : await found({ ...query, object });
      return restrictRestoration(await queries.restore(asked), sees);
    },
  };
}

/** Finds the object that a query names. A hidden object gets the same error as one that does not exist. */
async function findVisible<Query extends WhyQuery>(
  store: StoreReader,
  query: Query,
  sees: (object: Named) => Promise<boolean>,
): Promise<Query> {
  const { object, namespace } = query;
  const slash = object.indexOf('/');
  const name = object.slice(slash + 1);
  const uids = [object, object.toLowerCase()];
  const candidates = await store.read(async (snapshot) => {
    const by = ['kind', 'namespace', 'name'] as const;
    const [place] =
      slash < 0
        ? await snapshot.tally('objects', by, { uid: { in: uids } })
        : [{ kind: await findKind(snapshot, object.slice(0, slash)), name, namespace }];
    if (!place) return [];
    return snapshot.tally('objects', [...by, 'uid'], {
      kind: place.kind,
      name: place.name,
      // As with kubectl, a namespace means nothing to a cluster-scoped kind.
      namespace: place.namespace === undefined ? undefined : { in: [place.namespace, ''] },
    });
  });
  const visible = await filterBy(candidates, sees);
  const among = visible.map(({ uid }) => uid);
  const namespaces = [...new Set(visible.map((each) => each.namespace))].sort();
  if (namespaces.length > 1)
    throw new Problem('input', `There is one in each of ${listed(namespaces)}. Choose one with -n.`);
  if (slash < 0 ? uids.some((uid) => among.includes(uid)) : among.length > 0)
    return { ...query, namespace: namespaces[0], among };
  throw new Problem(
    'not-found',
    'The log has no such object that you may get. What was in a deleted Namespace takes a cluster-level role.',
  );
}

async function visiblePage<
  Query extends PageQuery,
  Page extends { items: { position: number }[]; next: string | null },
>(
  query: Query,
  ask: (query: Query) => Promise<Page>,
  sees: (item: Page['items'][number]) => Promise<boolean>,
): Promise<Page> {
  const pages: Page[] = [];
  const { rows: items, next } = await searchPages(
    query,
    async (step) => {
      const page = await ask({ ...query, ...step });
      pages.push({ ...page, items: [] });
      return { rows: await filterBy(page.items, sees), next: page.next };
    },
    ({ position }) => position,
  );
  return { ...(pages[0] as Page), items, next };
}
