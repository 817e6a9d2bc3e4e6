import { Problem } from '@sexton/model';
import type { ControllerFlags, SourceFlags } from '../flags.ts';
import { readRulePaths } from '../input/read-paths.ts';
import { DEFAULT_TEXT_LIMIT, print } from '../text/output.ts';
import { progressLine } from '../text/progress-line.ts';
import { renderBacktest } from '../text/render-backtest.ts';
import { renderControllerBacktest } from '../text/render-controller-backtest.ts';
import { withQueries } from '../wiring/with-queries.ts';

interface BacktestFlags extends SourceFlags, ControllerFlags {
  readonly since?: string;
  readonly limit?: number;
}

export async function backtest(flags: BacktestFlags, paths: readonly string[]): Promise<number> {
  const { controller, since, limit = DEFAULT_TEXT_LIMIT } = flags;
  if (paths.length > 0 === Boolean(controller))
    throw new Problem('input', 'Give either rule files or --controller.');
  if (controller) {
    const [{ withControllers }, { backtestControllers }, { systemClock }] = await Promise.all([
      import('../wiring/with-controllers.ts'),
      import('@sexton/verify'),
      import('@sexton/host'),
    ]);
    const report = await withControllers(flags, controller, (store, code) =>
      backtestControllers(store, systemClock, { code, since }, progressLine.show),
    );
    print(flags, report, (answer) => renderControllerBacktest(answer, limit));
    return 0;
  }
  const files = await readRulePaths(paths);
  const report = await withQueries(flags, (queries) => queries.backtest({ files, since }));
  print(flags, report, (answer) => renderBacktest(answer, limit));
  return 0;
}
