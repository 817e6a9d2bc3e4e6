import type { SourceFlags } from '../flags.ts';
import { print } from '../text/output.ts';
import { renderStatus } from '../text/render-status.ts';
import { withQueries } from '../wiring/with-queries.ts';

export async function status(flags: SourceFlags): Promise<number> {
  const answer = await withQueries(flags, (queries) => queries.status());
  print(flags, answer, renderStatus);
  return answer.healthy ? 0 : 1;
}
