import {
  type Clock,
  type ControllerCode,
  type OnProgress,
  recordsOfType,
  type StoreReader,
} from '@sexton/engine';
import { checkedLog } from '@sexton/log';
import {
  controllerIn,
  decodeRecord,
  GENERATE_RULE,
  type Instant,
  isDecisionOf,
  latest,
  Problem,
  type RecordOf,
  type RuleVersion,
  resolveRuleKinds,
  type Spellable,
  withBuiltInKinds,
} from '@sexton/model';
import { caveatsOf, listed, notesFrom, parseTime, readWithStatus } from '@sexton/queries';
import { redactBody } from '../backtest/redact-body.ts';
import { stepsOf } from '../replay/steps.ts';
import { Comparison } from './comparison.ts';
import { MAX_DIFFERENCES } from './differences.ts';
import type { ControllerBacktest } from './report.ts';

const MAX_RULE_RECORDS = 100_000;

/** Runs new code on every state that the recorded code saw, and says where the two differ. It calls no resource. */
export async function backtestControllers(
  store: StoreReader,
  clock: Clock,
  { code, since }: { readonly code: readonly ControllerCode[]; readonly since?: string | undefined },
  onProgress?: OnProgress,
): Promise<ControllerBacktest> {
  const { logStatus, head, catalog, first, versions } = await readWithStatus(
    store,
    clock,
    async (snapshot, logStatus) => ({
      logStatus,
      head: snapshot.head,
      catalog: withBuiltInKinds(await snapshot.select('kinds')),
      first: logStatus.cut ?? (await snapshot.records({ limit: 1 }))[0],
      versions: await recordsOfType(snapshot, 'rule', { limit: MAX_RULE_RECORDS }),
    }),
  );
  if (!first) throw new Problem('not-found', 'The log is empty.');
  // Before a controller first ran there is nothing to compare with.
  const began = versions.find(
    ({ entry }) => controllerIn(entry.spec) && code.some(({ name }) => name === entry.name),
  );
  const from = latest(first.at, since === undefined ? began?.at : parseTime(since, logStatus.now));

  const comparison = new Comparison(
    code.map((each) => toRule(each, catalog)),
    code,
  );
  const steps = stepsOf(store, logStatus.cut?.position ?? 0, head.position);
  let [step, hasRun] = [(await steps.next()).value, false];
  let to: Instant = first.at;
  for await (const { partitions, records } of checkedLog(store, head, onProgress)) {
    comparison.startFrom(partitions);
    for (const { table, key } of partitions)
      if (table === 'bodies') redactBody(comparison.tables, key, logStatus.cluster);
    for (const record of records) {
      if (step && !hasRun && record.position > step.entry.basis && step.entry.time >= from) {
        comparison.run(step.entry, await reconciledIn(store, step));
        hasRun = true;
      }
      comparison.take(record);
      if (record.entry.type === 'observed')
        redactBody(comparison.tables, record.entry.uid, logStatus.cluster);
      to = record.at;
      if (!step || record.position < step.position + step.entry.decisions) continue;
      if (hasRun && step.entry.settled) comparison.compare(step.entry.time, step.entry.basis);
      [step, hasRun] = [(await steps.next()).value, false];
    }
  }
  if (from > to) throw new Problem('not-found', `The log ends at ${to}.`);
  // The old code has not seen the last records, so only code that has never run is tried on them.
  if (!began) {
    comparison.run({ basis: head.position, time: to, settled: true }, []);
    comparison.compare(to, head.position);
  }

  const controllers = code.map(({ name, spec }) => ({
    name,
    hash: spec.controller?.hash ?? null,
    recorded: [...new Set(comparison.recorded.get(name))].flatMap((hash) => hash ?? []),
  }));
  const unknown = controllers.flatMap(({ name, recorded }) => (recorded.length === 0 ? name : []));
  const { items, isTruncated } = comparison.differences;
  const notes = notesFrom({
    new:
      unknown.length > 0 &&
      `The log has no run of ${listed(unknown)}, so all that it returns is listed as new.`,
    truncated: isTruncated && `These are the first ${MAX_DIFFERENCES} differences.`,
  });
  const caveats = caveatsOf(logStatus, undefined, from).filter(({ code }) =>
    ['pruned', 'exported', 'namespaces'].includes(code),
  );
  const { runs, triggers } = comparison;
  return { from, to, controllers, runs, triggers: triggers.size, items, unseen: [...notes, ...caveats] };
}

function toRule({ name, file, spec }: ControllerCode, catalog: readonly Spellable[]): RuleVersion {
  const { kinds, errors } = resolveRuleKinds(spec, catalog);
  if (errors.length > 0)
    throw new Problem(
      'input',
      [`A controller in ${file} is not valid.`, ...errors.map(({ message }) => message)].join('\n'),
    );
  return { name, ruleKind: GENERATE_RULE, source: 'file', origin: file, spec, kinds, problem: null };
}

async function reconciledIn(store: StoreReader, { position, entry }: RecordOf<'step'>): Promise<string[]> {
  if (entry.decisions === 0) return [];
  const records = await store.records({
    after: position,
    upTo: position + entry.decisions,
    limit: entry.decisions,
  });
  const runs = records
    .map((each) => decodeRecord(each).entry)
    .filter((each) => isDecisionOf(each, 'reconcile'));
  return [...new Set(runs.map(({ target }) => target.uid))];
}
