import type {
  ChangesQuery,
  GeneratedQuery,
  HistoryQuery,
  StuckQuery,
  TreeQuery,
  WhyQuery,
} from '@sexton/queries';
import type { SourceFlags } from '../flags.ts';
import { pageQueryOf, paragraphs, print } from '../text/output.ts';
import { renderChanges } from '../text/render-changes.ts';
import { renderHistory, renderTree } from '../text/render-history.ts';
import { renderCaveats, renderGenerated, renderWhy } from '../text/render-queries.ts';
import { renderStuck } from '../text/render-stuck.ts';
import { withQueries } from '../wiring/with-queries.ts';

export async function generated(flags: SourceFlags & GeneratedQuery): Promise<number> {
  const query = { rule: flags.rule, namespace: flags.namespace, state: flags.state, ...pageQueryOf(flags) };
  print(flags, await withQueries(flags, (queries) => queries.generated(query)), renderGenerated);
  return 0;
}

export async function changes(flags: SourceFlags & ChangesQuery): Promise<number> {
  const { since, until, namespace, kind, status } = flags;
  const query = { since, until, namespace, kind, status };
  print(flags, await withQueries(flags, (queries) => queries.changes(query)), renderChanges);
  return 0;
}

export async function stuck(flags: SourceFlags & StuckQuery): Promise<number> {
  const query = { namespace: flags.namespace, for: flags.for };
  print(flags, await withQueries(flags, (queries) => queries.stuck(query)), (answer) =>
    paragraphs(
      answer.items.length > 0
        ? renderStuck(answer.items)
        : `Nothing has been terminating for over ${flags.for}.`,
      renderCaveats(answer.unseen),
    ),
  );
  return 0;
}

/** The flags of the commands that ask about one object. Each takes the namespace, and only some of the rest. */
type ObjectFlags = SourceFlags &
  Pick<HistoryQuery & TreeQuery, 'namespace' | 'limit' | 'cursor' | 'at' | 'status'>;

/** kubectl takes both `cm/web` and `cm web`. */
export function objectQueryOf({ namespace }: ObjectFlags, first: string, name: string | undefined): WhyQuery {
  return { object: name === undefined ? first.trim() : `${first}/${name}`, namespace };
}

export async function why(flags: ObjectFlags, first: string, name?: string): Promise<number> {
  const query = objectQueryOf(flags, first, name);
  print(flags, await withQueries(flags, (queries) => queries.why(query)), renderWhy);
  return 0;
}

export async function history(flags: ObjectFlags, first: string, name?: string): Promise<number> {
  const { limit, cursor, status = false } = flags;
  const query = { ...objectQueryOf(flags, first, name), limit, cursor, status };
  print(flags, await withQueries(flags, (queries) => queries.history(query)), renderHistory);
  return 0;
}

export async function tree(flags: ObjectFlags, first: string, name?: string): Promise<number> {
  const query = { ...objectQueryOf(flags, first, name), at: flags.at };
  print(flags, await withQueries(flags, (queries) => queries.tree(query)), renderTree);
  return 0;
}
