import type { Queries } from '@sexton/protocol';
import type { Caveats, DeletionsPage, ScanReport, Why } from '@sexton/queries';
import type { ReplayReport } from '@sexton/verify';
import { type Block, linesOf } from '../text/output.ts';
import { renderDeletions, renderReplay, renderWhy } from '../text/render-queries.ts';
import { renderScan } from '../text/render-scan.ts';
import type { Show } from './show.ts';
import { DOWNSTREAMS, NAMESPACE, PREVIEW } from './story.ts';

/** Notes on which kinds are watched, or that this is a recording, would only distract from the story. */
const withoutNotes = <T extends { unseen: Caveats }>(answer: T): T => ({ ...answer, unseen: [] });

export function showCommand({ say }: Show, command: string, output: Block): void {
  say('', `$ sexton ${command}`, ...linesOf(output));
}

export async function showScan(show: Show, queries: Queries, namespace: string): Promise<ScanReport> {
  const report = await queries.scan({ namespace });
  showCommand(show, `scan -n ${namespace}`, renderScan({ ...withoutNotes(report), unchecked: [] }));
  return report;
}

export async function showDeletions(show: Show, queries: Queries): Promise<DeletionsPage> {
  const page = await queries.deletions({ name: PREVIEW.name });
  show.say(
    `Just as Sexton's requests go out, a colleague deletes ${DOWNSTREAMS.gone}, and marks ${DOWNSTREAMS.changed} to be kept.`,
    'Sexton deletes only the exact version that it decided on, so it notices both.',
  );
  showCommand(show, `deletions --name ${PREVIEW.name}`, renderDeletions(withoutNotes(page)));
  return page;
}

/** Prints only the first answer, which is long enough. It asks by uid, as a restored object takes over the name. */
export async function showWhy(show: Show, queries: Queries, { items }: DeletionsPage): Promise<Why[]> {
  const uids = Object.values(DOWNSTREAMS).flatMap(
    (name) => items.find((item) => item.name === name)?.uid ?? [],
  );
  const answers = await Promise.all(uids.map((object) => queries.why({ object })));
  show.say('', '3. WHY. Every step is in the log, so Sexton can explain any deletion afterwards.');
  for (const why of answers.slice(0, 1))
    showCommand(show, `why cm/${why.name} -n ${NAMESPACE}`, renderWhy(withoutNotes(why)));
  return answers;
}

export async function showReplay(show: Show, queries: Queries): Promise<ReplayReport> {
  const report = await queries.replay({});
  show.say('', 'Last, Sexton makes each of its decisions again from the log alone, to check them.');
  showCommand(show, 'replay', renderReplay(report));
  return report;
}
