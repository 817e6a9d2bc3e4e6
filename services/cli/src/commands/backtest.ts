import type { SourceFlags } from '../flags.ts';
import { readRulePaths } from '../input/read-paths.ts';
import { DEFAULT_TEXT_LIMIT, print } from '../text/output.ts';
import { renderBacktest } from '../text/render-backtest.ts';
import { withQueries } from '../wiring/with-queries.ts';

interface BacktestFlags extends SourceFlags {
  readonly since?: string;
  readonly limit?: number;
}

export async function backtest(flags: BacktestFlags, paths: readonly string[]): Promise<number> {
  const files = await readRulePaths(paths);
  const report = await withQueries(flags, (queries) => queries.backtest({ files, since: flags.since }));
  print(flags, report, (answer) => renderBacktest(answer, flags.limit ?? DEFAULT_TEXT_LIMIT));
  return 0;
}
