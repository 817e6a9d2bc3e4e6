import type { SourceFlags } from '../flags.ts';
import { print } from '../text/output.ts';
import { renderStatus } from '../text/render-status.ts';
import { withAnswers } from '../wiring/with-answers.ts';

export async function status(flags: SourceFlags): Promise<number> {
  const answer = await withAnswers(flags, (answers) => answers.status());
  print(flags, answer, renderStatus);
  return answer.healthy ? 0 : 1;
}
