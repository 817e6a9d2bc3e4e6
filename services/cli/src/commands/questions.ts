import type { DeletionsQuery, GeneratedQuery, ReplayRange } from '@sexton/audit';
import type { SourceFlags } from '../flags.ts';
import { print } from '../text/output.ts';
import { renderDeletions, renderGenerated, renderReplay, renderWhy } from '../text/render-answers.ts';
import { renderStatus } from '../text/render-status.ts';
import { withAnswers } from '../wiring/with-answers.ts';

const SCREENFUL = 50;

export async function status(flags: SourceFlags): Promise<number> {
  const answer = await withAnswers(flags, (answers) => answers.status());
  print(flags, answer, renderStatus);
  return answer.healthy ? 0 : 1;
}

export async function deletions(flags: SourceFlags & DeletionsQuery): Promise<number> {
  const {
    since,
    kind,
    namespace,
    state,
    rule,
    cursor,
    limit = flags.output === 'text' ? SCREENFUL : undefined,
  } = flags;
  const query = { since, kind, namespace, state, rule, cursor, limit };
  print(flags, await withAnswers(flags, (answers) => answers.deletions(query)), renderDeletions);
  return 0;
}

export async function generated(flags: SourceFlags & GeneratedQuery): Promise<number> {
  const { rule, namespace, state, cursor, limit = flags.output === 'text' ? SCREENFUL : undefined } = flags;
  const query = { rule, namespace, state, cursor, limit };
  print(flags, await withAnswers(flags, (answers) => answers.generated(query)), renderGenerated);
  return 0;
}

export async function why(
  flags: SourceFlags & { readonly namespace?: string },
  first: string,
  name?: string,
): Promise<number> {
  // kubectl takes both `cm/web` and `cm web`.
  const object = name === undefined ? first.trim() : `${first}/${name}`;
  print(
    flags,
    await withAnswers(flags, (answers) => answers.why({ object, namespace: flags.namespace })),
    renderWhy,
  );
  return 0;
}

export async function replay(flags: SourceFlags & ReplayRange): Promise<number> {
  const report = await withAnswers(flags, (answers) => answers.replay({ from: flags.from, to: flags.to }));
  print(flags, report, renderReplay);
  return report.mismatchCount === 0 && report.chainIntact ? 0 : 1;
}
