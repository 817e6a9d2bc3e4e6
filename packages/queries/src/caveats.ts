import { type Cut, EXTERNAL_RESOURCE, howToWatch, type Instant, type Kind } from '@sexton/model';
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
  const inState = (state: string): string[] =>
    coverage.filter((row) => row.state === state).map((row) => row.kind);

  const [{ watcher }, blind, syncing] = [leaders, inState('blind'), inState('syncing')];
  const lastHeard = watcher ? ` The watcher was last heard from at ${watcher.heartbeatAt}.` : '';
  const groups = cluster?.discoveryFailures.map(({ group }) => group) ?? [];
  const [watched, namespaces] = [coverage.map((row) => row.kind), cluster?.namespaces ?? []];
  const isPruned = cut && since !== undefined && since <= cut.at;
  return notesFrom({
    pruned: isPruned && `${describeCut(cut)} Of what came before, it has only what later records rest on.`,
    exported: isExported && describeExport(now),
    'not-recording': !isExported && watcher?.state !== 'running' && `Nothing is being recorded.${lastHeard}`,
    blind: blind.length > 0 && `Sexton cannot see ${listed(blind)}.`,
    syncing: syncing.length > 0 && `Sexton is still catching up on ${listed(syncing)}.`,
    discovery: groups.length > 0 && `The kinds of ${listed(groups)} cannot be discovered.`,
    namespaces: namespaces.length > 0 && `Only these namespaces are watched: ${namespaces.join(', ')}.`,
    unwatched:
      kind &&
      kind !== EXTERNAL_RESOURCE &&
      !watched.includes(kind) &&
      `${kind} is not watched. ${howToWatch(kind, cluster?.ignore)}`,
    kinds: !kind && cluster?.watch && `Only these kinds are watched: ${listed(watched)}.`,
    ignored: !kind && !cluster?.watch && ignored.length > 0 && `Left out on purpose: ${listed(ignored)}.`,
  });
}

/** One note for each code that has a message. */
export function notesFrom(messages: Record<string, string | false | null | undefined>): Caveats {
  return Object.entries(messages).flatMap(([code, message]) => (message ? { code, message } : []));
}
