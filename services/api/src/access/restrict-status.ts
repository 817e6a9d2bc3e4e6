import type { StoreReader } from '@sexton/engine';
import { RULE_KINDS } from '@sexton/model';
import type { Status } from '@sexton/queries';
import { OPEN_STATES } from '@sexton/state';
import { allPass, filterBy, type Rights } from './rights.ts';
import { RESTRICTED, WITHHELD } from './withheld.ts';

const ASK = 'For the rest, ask someone who has the viewer role.';

/** The status, counting only what the caller may get. Fields are listed by name, so a new one cannot leak. */
export async function restrictStatus(status: Status, store: StoreReader, rights: Rights): Promise<Status> {
  const { healthy, paused, at, position, headHash, pruned, cluster, leaders, lag, caller } = status;
  const by = ['kind', 'namespace', 'rule', 'state'] as const;
  const isOpen = { state: { in: OPEN_STATES } };
  const visibleScopes = await rights.visibleScopes(
    await store.read((snapshot) => snapshot.tally('deletions', ['kind', 'namespace'], isOpen)),
  );
  const [open, owed] = await store.read(async (snapshot) => {
    const uid = { notIn: await visibleScopes.excludedUids(snapshot) };
    return [
      (await snapshot.tally('deletions', by, { ...isOpen, uid })).filter(visibleScopes.includes),
      (await snapshot.tally('deletions', by, { owedAt: { atMost: at }, uid })).filter(visibleScopes.includes),
    ] as const;
  });
  const totals = new Map<string, Status['open'][number]>();
  for (const { rule, state, count } of open)
    totals.set(`${rule}/${state}`, {
      rule,
      state,
      count: count + (totals.get(`${rule}/${state}`)?.count ?? 0),
    });
  const waiting = (await filterBy(status.generation.waiting, (trigger) => rights.may('get', trigger))).map(
    (trigger) => ({ ...trigger, detail: WITHHELD }),
  );
  const rules = await rights.visibleRules(status.rules);
  return {
    ...{ healthy, at, position, headHash, pruned, leaders, lag, caller },
    paused: paused && { ...paused, note: paused.by.via === 'self' ? paused.note : null },
    cluster: cluster && { ...cluster, namespaces: [], missingNamespaces: [] },
    work: { waiting: owed.reduce((sum, { count }) => sum + count, 0), oldestAgeSeconds: null },
    open: [...totals.values()],
    dryRunRules: status.dryRunRules.filter((name) => open.some(({ rule }) => rule === name)),
    outcomes: [],
    rules: rules.map((rule) => ({ ...rule, budget: null })),
    generation: { downstreams: [], waitingCount: waiting.length, waiting },
    kinds: status.kinds.map((kind) => ({ ...kind, message: null, namespaces: [] })),
    problems: [...new Set(status.problems.map(({ code }) => code))].map((code) => ({
      code,
      message: WITHHELD,
      next: ASK,
    })),
    notices: [{ ...RESTRICTED, next: ASK }],
    rbac: [],
  };
}

export async function describeCaller(rights: Rights): Promise<NonNullable<Status['caller']>> {
  const mayViewAll = await rights.mayViewAll();
  return {
    username: rights.username,
    mayViewAll,
    mayViewRules:
      mayViewAll || (await allPass(RULE_KINDS, (kind) => rights.mayList({ kind, namespace: '' }))),
    mayPause: await rights.has('pause'),
  };
}
