import { remedyFor, STAGES } from '@sexton/controllers';
import { isOutage, pinCluster, requireSameCluster, type Store } from '@sexton/engine';
import { stopSignal, thisUser } from '@sexton/host';
import {
  describePause,
  INSTALLATION_TOOLS,
  NAMESPACE_NAME,
  type Plan,
  Problem,
  parseDuration,
  splitInstallation,
  withBuiltInKinds,
} from '@sexton/model';
import { type StuckItem, toRef } from '@sexton/queries';
import { checkRecipients } from '@sexton/sealing';
import { isPostgresUrl, NoStore } from '@sexton/store';
import {
  type Ending,
  endingsOfPlan,
  explainTimeout,
  type Preparation,
  prepare,
  runTeardown,
} from '@sexton/teardown';
import type { TeardownFlags } from '../flags.ts';
import { readFileInput, readReleaseInput, requireOneInput } from '../input/teardown-input.ts';
import { strictKindFinder } from '../settings/kinds-in-flags.ts';
import { readProtection, resolveProtection } from '../settings/protection-flags.ts';
import { locateStore, refuseMisspeltStore } from '../settings/store-location.ts';
import { confirm } from '../text/confirm.ts';
import { type Block, counted, paragraphs, print, printLines } from '../text/output.ts';
import { renderRemedy } from '../text/render-remedy.ts';
import { renderStuck } from '../text/render-stuck.ts';
import { renderEndings, renderPlan } from '../text/render-teardown.ts';
import { ProgressView } from '../text/teardown-progress.ts';
import { undoCommand } from '../text/undo-command.ts';
import { commandPorts, reachCluster } from '../wiring/open-cluster.ts';
import { openStore } from '../wiring/open-store.ts';

interface Conclusion {
  readonly result: string;
  readonly lines: Block;
  readonly position?: number;
  readonly endings?: readonly Ending[];
  readonly stuck?: readonly StuckItem[];
}

/** After a timeout, for the lists that show what is in the way. */
const EXPLAIN_WITHIN_MS = 10_000;

const GOOD_RESULTS = ['done', 'dry-run'];

const PLAN_CHANGED: Conclusion = {
  result: 'refused',
  lines:
    'Nothing was deleted: more would go now than the plan showed, or can no longer be seen. Run it again.',
};

const NEW_STORE =
  'Note: --store names no store yet, so no pause or protection of another Sexton applies. Going ahead makes one.';

/** Everything is read and checked, and the plan agreed to, before the first write to the cluster or the log. */
export async function teardown(flags: TeardownFlags): Promise<number> {
  requireOneInput(flags);
  const timeoutMs = parseDuration(flags.timeout);
  if (!timeoutMs) throw new Problem('input', '--timeout takes a duration with a unit, such as 90s or 10m.');
  if (flags.namespace !== undefined && !NAMESPACE_NAME.test(flags.namespace))
    throw new Problem('input', `-n takes the name of a namespace, and "${flags.namespace}" is not one.`);
  const named = readInstallations(flags);
  const sealTo = await checkRecipients(flags.sealTo);
  const spelled = readProtection(flags);
  const fromFiles = flags.filename && (await readFileInput(flags.filename, flags.recursive));
  const location = await locateStore(flags);
  if (flags.store !== undefined && !isPostgresUrl(location)) refuseMisspeltStore(location);
  const { signal } = new AbortController();
  const reached = await reachCluster(flags, signal);
  const { context, cluster, executorOn, identity, discovery } = reached;
  const protection = resolveProtection(spelled, strictKindFinder(withBuiltInKinds(discovery.kinds)));
  const ports = commandPorts(reached, flags.qps);

  let store: Store | null = await openStore(location, 'existing').catch((error: unknown) =>
    error instanceof NoStore ? null : Promise.reject(error),
  );
  if (!store && flags.store !== undefined) printLines([NEW_STORE], process.stderr);
  try {
    await store?.read((snapshot) => snapshot.evaluate((view) => requireSameCluster(view, identity)));
    // A store that has gone back in time would pause at the first append. Better now, before anyone is asked.
    if (!flags.dryRun) await store?.continuity?.check();
    const namespace = {
      name: flags.namespace ?? context.namespace,
      isExplicit: flags.namespace !== undefined,
    };
    const release = { namespace: namespace.name, name: flags.release ?? '' };
    const { manifests, sources, ...input } =
      fromFiles ?? (await readReleaseInput(flags, release, { ports, discovery, store }, signal));
    const installations = [...input.installations, ...named];
    const mayStrand = flags.strandFinalizers ?? false;
    const request = { manifests, namespace, discovery, protection, installations, mayStrand, sealTo };
    const shown = await prepare(ports, store, request, signal);
    const plan = renderPlan(shown, `${context.name} (${cluster.server})`);
    if (flags.output === 'text') printLines([...plan, '']);
    else if (!flags.yes && !flags.dryRun) printLines(plan, process.stderr);

    const refusal = await refusalOf(flags, shown);
    if (refusal) return conclude(flags, shown, refusal);
    // A person takes their time, and what is marked to be kept meanwhile must be.
    const preparation = flags.yes
      ? shown
      : await prepare(ports, store, { ...request, shown: shown.planInput }, signal);
    if (!isCoveredBy(shown.plan, preparation.plan)) return conclude(flags, preparation, PLAN_CHANGED);

    store ??= await openStore(location, 'create');
    await store.append((log) => pinCluster(log, identity));
    const view = new ProgressView(process.stderr);
    const mandate = {
      by: { username: thisUser(), via: 'store' },
      sources,
      consent: flags.deleteExtras ? 'any' : 'shown',
    } as const;
    const options = { ...mandate, timeoutMs, onProgress: view.show.bind(view) };
    const { position, result, endings } = await runTeardown(
      { ...ports, store, executor: executorOn({ ...ports, store }) },
      preparation,
      options,
      stopSignal(),
    )
      .catch(withAdvice)
      .finally(() => view.finish());
    const undo = undoCommand(flags, position, preparation);
    const search = { kinds: discovery.kinds, skipLists: preparation.planInput.protection.skipLists };
    const stuck =
      result === 'timed-out'
        ? await explainTimeout({ ...ports, store }, endings, search, AbortSignal.timeout(EXPLAIN_WITHIN_MS))
        : [];
    const lines = [
      '',
      paragraphs(renderStuck(stuck), renderEndings(result, endings, { position, undo }, preparation)),
    ];
    return conclude(flags, preparation, { result, position, endings, stuck, lines });
  } finally {
    await store?.close();
  }
}

function isCoveredBy(shown: Plan, current: Plan): boolean {
  const doomedIn = (plan: Plan): (string | null)[] =>
    [
      ...plan.steps.filter(({ action, reason }) => action === 'delete' && reason !== 'leaving'),
      ...plan.extras,
      ...plan.leftWithFinalizers.filter(({ isStranded }) => isStranded),
    ].map(({ uid }) => uid);
  const agreed = new Set(doomedIn(shown));
  return (
    doomedIn(current).every((uid) => agreed.has(uid)) &&
    !current.steps.some(({ action }) => action === 'fail')
  );
}

/** The store can go in mid-run, as an embedded one does when the `sexton run` that holds it stops. */
function withAdvice(error: unknown): never {
  if (!isOutage(error)) throw error;
  throw new Problem(
    'unavailable',
    `${error.message} Nothing is deleted without a record, so the teardown has stopped. The same command carries on.`,
  );
}

function readInstallations({ installation = [] }: TeardownFlags): string[] {
  const bad = installation.find(
    (each) => !INSTALLATION_TOOLS.includes(splitInstallation(each).tool) || each.endsWith(':'),
  );
  if (bad === undefined) return installation;
  throw new Problem(
    'input',
    `--installation takes TOOL:NAME, as in helm:shop/web, and "${bad}" is not that. The tools are ${INSTALLATION_TOOLS.join(', ')}.`,
  );
}

/** Null if the teardown is to go ahead. */
async function refusalOf(
  flags: TeardownFlags,
  { plan, planInput, pause, resumes }: Preparation,
): Promise<Conclusion | null> {
  const { steps, extras } = plan;
  const stop = (result: string, line: string): Conclusion => ({
    result,
    lines: paragraphs(GOOD_RESULTS.includes(result) && renderRemedy(remedyFor(planInput, plan), plan), line),
  });
  const count = (wanted: string): number => steps.filter(({ action }) => action === wanted).length;
  const extraUids = new Set<string | null>(extras.map(({ uid }) => uid));
  const hasLeftovers = planInput.wanted.some(({ role }) => role === 'leftover');
  const doomed = steps.filter(
    ({ action, source, uid }) => action === 'delete' && source !== null && !extraUids.has(uid),
  ).length;
  const what =
    counted(doomed, 'object') + (extras.length > 0 ? ` and ${counted(extras.length, 'extra')}` : '');
  const kept = count('keep') + count('replaced');
  const keeping = kept > 0 ? `, and keep ${kept}` : '';
  const failed = counted(count('fail'), 'object');
  if (count('fail') > 0)
    return stop('failed', `Nothing was deleted, as Sexton cannot tell how things stand with ${failed}.`);
  if (flags.dryRun) return stop('dry-run', `This would delete ${what}${keeping}. Nothing was written.`);
  // An unfinished run is closed in the log, even if it had left nothing to delete.
  if (doomed === 0 && (resumes || steps.some(({ wave }) => wave !== null))) return null;
  if (doomed + kept === 0) return stop('done', 'There is nothing to delete.');
  if (doomed === 0)
    return stop('done', `Nothing was deleted, and ${counted(kept, 'object stays', 'objects stay')}.`);
  if (pause) return stop('paused', `Nothing was deleted: ${describePause(pause)} Run "sexton resume" first.`);

  const needsConsent = extras.length > 0 && !flags.deleteExtras;
  if (flags.yes && needsConsent)
    return stop(
      'refused',
      `Nothing was deleted. It would take ${counted(extras.length, 'extra')}, which --yes does not cover: add --delete-extras${hasLeftovers ? ', or --keep-extras' : ''}.`,
    );
  if (flags.yes) return null;
  const ask = (question: string): Promise<boolean> =>
    confirm(question, flags.filename?.includes('-') ?? false);
  const isAgreed =
    (await ask(`Delete ${counted(doomed, 'object')}${keeping}?`)) &&
    (!needsConsent || (await ask(`And the ${counted(extras.length, 'extra')} too?`)));
  return isAgreed ? null : stop('declined', 'Nothing was deleted.');
}

function conclude(
  flags: TeardownFlags,
  { plan, planInput, resumes }: Preparation,
  { result, lines, position, endings, stuck = [] }: Conclusion,
): number {
  const items = (endings ?? endingsOfPlan(plan)).map(
    ({ outcome, reason, detail, finalizers, source, stage, wave, ...name }) => ({
      ...toRef(name),
      outcome,
      reason,
      detail,
      finalizers,
      source,
      stage: STAGES[stage]?.name,
      wave,
    }),
  );
  const extras = plan.extras.map((extra) => ({ ...toRef(extra), container: extra.container }));
  const remedy = remedyFor(planInput, plan);
  const answer = {
    result,
    position: position ?? null,
    resumes: resumes?.position ?? null,
    items,
    stuck,
    extras,
    dependents: plan.dependents.map(toRef),
    leftWithFinalizers: plan.leftWithFinalizers.map((each) => ({
      ...toRef(each),
      finalizers: each.finalizers,
      stranded: each.isStranded,
    })),
    remedy: {
      unmark: remedy.marked.map((each) => ({ ...toRef(each), mark: each.keptBy })),
      unprotect: remedy.unprotect,
      protectedByFlag: remedy.protectedByFlag.map(toRef),
      installations: remedy.installations,
    },
  };
  print(flags, answer, () => lines);
  const exitCode = GOOD_RESULTS.includes(result) ? 0 : 1;
  const isIncomplete = exitCode !== 0 || items.some(({ outcome }) => outcome === 'kept');
  if (flags.output === 'json' && isIncomplete) printLines(lines, process.stderr);
  return exitCode;
}
