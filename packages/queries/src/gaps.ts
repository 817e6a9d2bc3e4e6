import type { Snapshot } from '@sexton/engine';
import type { Instant, Kind } from '@sexton/model';
import { isGap, type Row } from '@sexton/state';
import { z } from 'zod';

/** One outage can leave a gap for every kind. */
const MAX_GAPS = 2000;

const text = z.string();

/** A stretch of time in which the log was not following the cluster. The kind is null for all of them. */
export const gap = z.object({ code: text, kind: text.nullable(), from: text, to: text, message: text });
export type Gap = z.infer<typeof gap>;

const MESSAGES: Readonly<Record<Row<'gaps'>['code'], (kind: Kind | null) => string>> = {
  'not-recording': () => 'Nothing was recording.',
  blind: (kind) => `Sexton could not see ${kind}.`,
  unwatched: (kind) => `${kind} was not watched.`,
  restored: () => 'The cluster was restored to an earlier time.',
};

export function toGap({ code, kind, since, at }: Omit<Row<'gaps'>, 'position'>): Gap {
  return { code, kind, from: since, to: at, message: MESSAGES[code](kind) };
}

/** The latest gaps that overlap a period, in order. A gap that is still open is cut off at the period's end. */
export async function gapsWithin(snapshot: Snapshot, from: Instant, to: Instant): Promise<Gap[]> {
  const closed = await snapshot.select('gaps', {
    where: { at: { atLeast: from }, since: { atMost: to } },
    orderBy: 'position',
    descending: true,
    limit: MAX_GAPS,
  });
  const open = (await snapshot.select('coverage')).flatMap(({ kind, lost }) =>
    lost && isGap(lost.at, to) ? { code: lost.as, kind, since: lost.at, at: to } : [],
  );
  return [...closed, ...open].map(toGap).sort((a, b) => (a.from < b.from ? -1 : 1));
}
