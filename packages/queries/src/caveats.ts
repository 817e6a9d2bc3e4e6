import { type Cut, howToWatch, type Instant, type Kind } from '@sexton/model';
import { z } from 'zod';
import type { LogStatus } from './log-status.ts';

/** Notes on what a reply may be missing, because Sexton could not see it. */
export const unseen = z.array(z.object({ code: z.string(), message: z.string() }));
export type Caveats = z.infer<typeof unseen>;

const MAX_NAMED = 8;

export function listed(names: readonly string[]): string {
  const unique = [...new Set(names)];
  const rest = unique.length - MAX_NAMED;
  return unique.slice(0, MAX_NAMED).join(', ') + (rest > 0 ? ` and ${rest} more` : '');
}

export function describeCut({ position, at }: Cut): string {
  return `The log is pruned up to ${at} (record ${position}).`;
}

export function describeExport(now: Instant): string {
  return `This is an exported file. All is as it stood at ${now}, and durations count back from then.`;
}

/** What Sexton cannot see. Given a kind or a time, it also says if the kind is unwatched or the time is pruned. */
export function caveatsOf(
  { now, isExported, cut, cluster, leaders, coverage, ignored }: LogStatus,
  kind?: Kind,
  since?: Instant,
): Caveats {
  const notes: Caveats = [];
  const note = (code: string, message: string): void => void notes.push({ code, message });
  const inState = (state: string): string[] =>
    coverage.filter((row) => row.state === state).map((row) => row.kind);

  const { watcher } = leaders;
  if (cut && since !== undefined && since <= cut.at)
    note('pruned', `${describeCut(cut)} Of what came before, it has only what later records rest on.`);
  if (isExported) {
    note('exported', describeExport(now));
  } else if (watcher?.state !== 'running') {
    note(
      'not-recording',
      `Nothing is being recorded.${watcher ? ` The watcher was last heard from at ${watcher.heartbeatAt}.` : ''}`,
    );
  }
  if (inState('blind').length > 0) note('blind', `Sexton cannot see ${listed(inState('blind'))}.`);
  if (inState('syncing').length > 0)
    note('syncing', `Sexton is still catching up on ${listed(inState('syncing'))}.`);
  if (cluster?.discoveryFailures.length) {
    note(
      'discovery',
      `The kinds of ${listed(cluster.discoveryFailures.map(({ group }) => group))} cannot be discovered.`,
    );
  }
  if (cluster?.namespaces.length)
    note('namespaces', `Only these namespaces are watched: ${cluster.namespaces.join(', ')}.`);
  if (kind !== undefined && !coverage.some((row) => row.kind === kind)) {
    note('unwatched', `${kind} is not watched. ${howToWatch(kind, cluster?.ignore)}`);
  } else if (kind === undefined && cluster?.watch) {
    note('kinds', `Only these kinds are watched: ${listed(coverage.map((row) => row.kind))}.`);
  } else if (kind === undefined && ignored.length > 0) {
    note('ignored', `Left out on purpose: ${listed(ignored)}.`);
  }
  return notes;
}
