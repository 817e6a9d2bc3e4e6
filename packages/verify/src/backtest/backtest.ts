import type { Clock, OnProgress, StoreReader } from '@sexton/engine';
import { checkedLog } from '@sexton/log';
import {
  CLEANUP_RULE,
  EVERY_KIND,
  formatFinding,
  type Instant,
  kindsNeededBy,
  latest,
  POLICY_KINDS,
  Problem,
  type RuleVersion,
  readRuleFiles,
  resolveRuleKinds,
  selectedKindOf,
  withBuiltInKinds,
} from '@sexton/model';
import { type Caveats, caveatsOf, gapsWithin, listed, parseTime, readWithStatus } from '@sexton/queries';
import { coveragesOf } from '@sexton/state';
import { BacktestRun } from './backtest-run.ts';
import { BacktestState } from './backtest-state.ts';
import { compare } from './compare.ts';
import { redactBody } from './redact-body.ts';
import type { BacktestQuery, BacktestReport } from './report.ts';
import { UndoneDeletions } from './undone-deletions.ts';

/** Runs rules over recorded history, enforced whatever their mode, through the same fold and decide. It changes nothing. */
export async function backtest(
  store: StoreReader,
  clock: Clock,
  query: BacktestQuery,
  onProgress?: OnProgress,
): Promise<BacktestReport> {
  const { logStatus, head, catalog, first, last } = await readWithStatus(
    store,
    clock,
    async (snapshot, logStatus) => ({
      logStatus,
      head: snapshot.head,
      catalog: await snapshot.select('kinds'),
      first: logStatus.cut ?? (await snapshot.records({ limit: 1 }))[0],
      last: (await snapshot.records({ descending: true, limit: 1 }))[0],
    }),
  );
  const { rules, notes } = proposedRules(query, withBuiltInKinds(catalog));
  if (!first || !last) throw new Problem('not-found', 'The log is empty.');
  const since = query.since === undefined ? '' : parseTime(query.since, logStatus.now);
  const from = latest(first.at, since);
  const to = logStatus.leaders.watcher?.state === 'running' ? latest(logStatus.now, last.at) : last.at;
  if (from > to) throw new Problem('not-found', `The log ends at ${to}.`);

  const kinds = rules.flatMap((rule) => rule.kinds);
  const needed = rules.flatMap(({ spec, kinds }) => (spec ? kindsNeededBy({ spec, kinds }, catalog) : []));
  const selected = rules.some(({ spec }) => spec && selectedKindOf(spec)) ? needed : [];
  const where = {
    rule: { above: '' },
    state: { in: ['deleted', 'presumed-deleted', 'terminating'] },
    at: { atLeast: from },
  };
  const deleted = await store.readCommitted((snapshot) => snapshot.tally('deletions', ['uid'], where));
  const ruleNames = rules.map(({ name }) => name);
  const undone = new UndoneDeletions(new Set(deleted.map(({ uid }) => uid)), ruleNames);
  const state = new BacktestState([...kinds, ...selected], logStatus.cut?.position ?? 0, undone);
  const run = new BacktestRun(state, store);
  let now: Instant | undefined;
  /** Settles the present moment, and then each timer before a later time. */
  const passTo = async (time: Instant): Promise<void> => {
    if (time < from || time === now) return;
    if (now === undefined) for (const rule of rules) state.add({ type: 'rule', ...rule }, from);
    let moment: Instant | undefined = now ?? from;
    for (; moment !== undefined && moment < time; moment = state.tables.nextTimer) await run.settle(moment);
    now = latest(time, now);
  };
  for await (const { partitions, records } of checkedLog(store, head, onProgress)) {
    state.startFrom(partitions);
    for (const { table, key } of partitions)
      if (table === 'bodies') redactBody(state.tables, key, logStatus.cluster);
    for (const record of records) {
      await passTo(record.at);
      state.take(record);
      if (record.entry.type === 'observed') redactBody(state.tables, record.entry.uid, logStatus.cluster);
    }
  }
  await passTo(to);
  await run.settle(latest(to, now));

  const verdicts = [...state.deletions, ...run.latest.values()].map(({ verdict }) => verdict);
  const consulted = new Set([...needed, ...verdicts.flatMap(({ link }) => link?.trigger.kind ?? [])]);
  const gaps = await store.read((snapshot) => gapsWithin(snapshot, from, to));
  const unwatched = needed.filter(
    (kind) =>
      kind !== EVERY_KIND && !POLICY_KINDS.includes(kind) && coveragesOf(state.tables, kind).length === 0,
  );
  if (unwatched.length > 0)
    notes.push({
      code: 'unwatched',
      message: `The log has never watched ${listed(unwatched)}, so it cannot say what the rules would do to those.`,
    });
  if (run.unlisted.size > 0)
    notes.push({
      code: 'unlisted',
      message: `${run.unlisted.size} kinds are not watched. A real run would list them, and hold an object whose dependents among them are protected.`,
    });
  return {
    from,
    to,
    rules: ruleNames,
    ...(await store.readCommitted((snapshot) => compare(snapshot, state, run))),
    gaps: gaps.filter(({ kind }) => kind === null || consulted.has(kind) || consulted.has(EVERY_KIND)),
    unseen: [
      ...notes,
      ...caveatsOf(logStatus, undefined, since).filter(({ code }) =>
        ['pruned', 'exported', 'namespaces'].includes(code),
      ),
    ],
  };
}

function proposedRules(
  { files }: BacktestQuery,
  catalog: Parameters<typeof resolveRuleKinds>[1],
): { rules: RuleVersion[]; notes: Caveats } {
  const read = readRuleFiles(files);
  const errors = [...read.errors];
  const rules = read.rules.flatMap(({ name, file, spec, locate }): RuleVersion[] => {
    if (!('when' in spec)) return [];
    const resolved = resolveRuleKinds(spec, catalog);
    errors.push(...resolved.errors.map(({ path, message }) => locate(path, message)));
    const source = { ruleKind: CLEANUP_RULE, source: 'file', origin: file } as const;
    return [{ name, ...source, spec: { ...spec, mode: 'Enforce' }, kinds: resolved.kinds, problem: null }];
  });
  if (errors.length > 0)
    throw new Problem('input', ['The rules are not valid.', ...errors.map(formatFinding)].join('\n'));
  const generating = read.rules.flatMap(({ name, spec }) => ('when' in spec ? [] : name));
  const message =
    'A GenerateRule cannot be backtested, as what it would have created is in no log. Run it in DryRun mode.';
  if (rules.length === 0)
    throw new Problem('input', generating.length > 0 ? message : 'These files hold no rules.');
  return {
    rules,
    notes: generating.length > 0 ? [{ code: 'generate', message: `${listed(generating)}: ${message}` }] : [],
  };
}
