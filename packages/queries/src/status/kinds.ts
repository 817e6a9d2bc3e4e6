import { type Cursor, EVERY_GROUP } from '@sexton/engine';
import { elapsedMs, groupBy, joinKind, splitKind } from '@sexton/model';
import { listed } from '../caveats.ts';
import type { LogStatus } from '../log-status.ts';
import type { KindStatus, StatusProblem } from './report.ts';

const WORST_FIRST = ['blind', 'syncing', 'live', 'removed'];

/** Watches last five minutes at most, and each that ends well renews the view's age. */
const MAX_VIEW_AGE_SECONDS = 600;

const NEXT_STEPS: Readonly<Record<string, string>> = {
  forbidden: 'Apply the RBAC below. Sexton notices the grant within 30 seconds.',
  unauthorized: "Renew the kubeconfig's credentials.",
  unreachable: 'Check that the API server is up, and can be reached from Sexton.',
  'no-reply': 'Check the API server, and that no proxy in front of it buffers or drops watches.',
  'not-served': 'Serve a version of the kind again, or delete its CRD.',
  throttled: "Give Sexton a share in the API server's flow control, or narrow --watch.",
  stale: 'The watcher is not keeping up. Check the load on it and on the database.',
};

export function kindStatuses(
  { now, coverage, leaders }: LogStatus,
  cursors: readonly Cursor[],
): KindStatus[] {
  const currentAt = new Map(cursors.map(({ kind, namespace, at }) => [`${kind}/${namespace}`, at]));
  return [...groupBy(coverage, ({ kind }) => kind)].map(([qualified, scopes]) => {
    const [worst] = scopes.sort((a, b) => WORST_FIRST.indexOf(a.state) - WORST_FIRST.indexOf(b.state));
    const alike = scopes.filter(({ state }) => state === worst.state);
    const [oldest] = alike
      .flatMap(({ namespace }) => currentAt.get(`${qualified}/${namespace}`) ?? [])
      .sort();
    const { name: kind, group } = splitKind(qualified);
    const recorded: KindStatus = {
      group,
      kind,
      state: worst.state,
      reason: worst.failure,
      message: worst.message,
      missingVerbs: worst.missingVerbs,
      namespaces: alike.flatMap(({ namespace }) => namespace || []).sort(),
      since: worst.since,
      ageSeconds: oldest ? Math.max(0, elapsedMs(oldest, now)) / 1000 : null,
    };
    // The last word of a watcher that has stopped, or fallen behind, is not the present.
    if (worst.state === 'removed' || worst.state === 'blind') return recorded;
    if (leaders.watcher?.state !== 'running') return { ...recorded, state: 'blind', reason: 'no-watcher' };
    const isStale =
      worst.state === 'live' &&
      Math.min(recorded.ageSeconds ?? 0, elapsedMs(worst.since, now) / 1000) > MAX_VIEW_AGE_SECONDS;
    return isStale ? { ...recorded, state: 'blind', reason: 'stale' } : recorded;
  });
}

/** One problem for each cause, however many kinds it blinds. */
export function kindProblems({ cluster, leaders }: LogStatus, kinds: readonly KindStatus[]): StatusProblem[] {
  if (leaders.watcher?.state !== 'running') return [];
  const nameOf = ({ kind, group, namespaces }: KindStatus): string =>
    joinKind(kind, group) + (namespaces.length > 0 ? ` (in ${namespaces.join(', ')})` : '');
  const causeOf = ({ reason, missingVerbs }: KindStatus): string => `${reason} ${missingVerbs}`;
  const blind = kinds.filter(({ state }) => state === 'blind');
  const problems = [...new Map(blind.map((kind) => [causeOf(kind), kind]))].map(([cause, example]) => {
    const names = listed(blind.filter((kind) => causeOf(kind) === cause).map(nameOf));
    const message =
      example.missingVerbs.length > 0
        ? `Sexton may not ${example.missingVerbs.join(' or ')} ${names}.`
        : `Sexton cannot see ${names} (${example.reason}). ${example.message ?? ''}`.trim();
    return {
      code: 'kind-blind',
      message,
      next: NEXT_STEPS[example.reason ?? ''] ?? "Check the API server's logs. Sexton keeps trying.",
    };
  });

  const syncing = kinds.filter(({ state }) => state === 'syncing');
  if (syncing.length > 0 || kinds.length === 0) {
    const message =
      kinds.length === 0
        ? 'No kind has been discovered yet.'
        : `Still catching up on ${listed(syncing.map(nameOf))}.`;
    problems.push({ code: 'syncing', message, next: 'Wait. Deletions that need these kinds wait too.' });
  }
  // A broken group that nothing asks for, such as a metrics server under --watch, hides nothing wanted.
  const failures =
    cluster?.discoveryFailures.filter(({ group }) => !cluster.watch || group === EVERY_GROUP) ?? [];
  for (const { group, message } of failures) {
    const next =
      group === EVERY_GROUP
        ? 'Check that the API server answers /api and /apis.'
        : 'Repair or delete its APIService: see "kubectl get apiservices".';
    problems.push({
      code: 'discovery-failed',
      message: `The kinds of ${group} cannot be discovered. ${message}`,
      next,
    });
  }
  return problems;
}
