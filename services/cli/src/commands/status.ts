import { Problem } from '@sexton/model';
import type { Queries } from '@sexton/protocol';
import type { Status } from '@sexton/queries';
import type { SourceFlags } from '../flags.ts';
import { print } from '../text/output.ts';
import type { StuckCount } from '../text/render-attention.ts';
import { renderStatus } from '../text/render-status.ts';
import { withQueries } from '../wiring/with-queries.ts';

interface StatusFlags extends Omit<SourceFlags, 'output'> {
  readonly output: SourceFlags['output'] | 'wide';
}

export function status(flags: StatusFlags): Promise<number> {
  const output = flags.output === 'json' ? 'json' : 'text';
  return withQueries(flags, async (queries) => {
    const answer = await queries.status();
    const stuck = output === 'text' ? await countStuck(queries, answer) : undefined;
    print({ output }, answer, () => renderStatus(answer, { stuck, isWide: flags.output === 'wide' }));
    return answer.healthy ? 0 : 1;
  });
}

/** Some Pod is nearly always shutting down, so only what has taken long counts. */
async function countStuck(queries: Queries, { open }: Status): Promise<StuckCount | undefined> {
  if (!open.some(({ state }) => state === 'terminating')) return undefined;
  try {
    const { items, next } = await queries.deletions({ state: 'terminating', until: '1m' });
    return { count: items.length, hasMore: next !== null };
  } catch (error) {
    // A server that is busy, or older, must not cost the user the status that it has given.
    if (error instanceof Problem) return undefined;
    throw error;
  }
}
