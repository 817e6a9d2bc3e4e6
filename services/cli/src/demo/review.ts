import type { Queries } from '@sexton/protocol';
import type { Caveats } from '@sexton/queries';
import type { OutputFlags } from '../flags.ts';
import { paragraphs, print } from '../text/output.ts';
import { renderDeletions, renderReplay, renderWhy } from '../text/render-queries.ts';
import { DOWNSTREAMS, NAMESPACE } from './story.ts';

/** Asks the log about the story, as a user would, and returns whether it replays. */
export async function review(flags: OutputFlags, queries: Queries, isLive: boolean): Promise<boolean> {
  // The demo has said what it watches, and whether it is a recording.
  const withoutNotes = <T extends { unseen: Caveats }>(answer: T): T => ({ ...answer, unseen: [] });
  const deletions = await queries.deletions({ name: 'pr-42' });
  const why = await Promise.all(
    Object.values(DOWNSTREAMS).map((name) => queries.why({ object: `cm/${name}`, namespace: NAMESPACE })),
  );
  const replay = await queries.replay({});
  print(flags, { live: isLive, deletions, why, replay }, () =>
    paragraphs(
      ['$ sexton deletions --name pr-42', ...renderDeletions(withoutNotes(deletions))],
      ...why.map((each) => [
        `$ sexton why cm/${each.name} -n ${NAMESPACE}`,
        ...renderWhy(withoutNotes(each)),
      ]),
      ['$ sexton replay', ...renderReplay(replay)],
    ),
  );
  return replay.mismatchCount === 0;
}
