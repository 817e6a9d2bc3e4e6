import type { ReplayRange, ReplayReport } from '@sexton/verify';
import type { ControllerFlags, SourceFlags } from '../flags.ts';
import { print } from '../text/output.ts';
import { progressLine } from '../text/progress-line.ts';
import { renderReplay } from '../text/render-queries.ts';
import { withQueries } from '../wiring/with-queries.ts';

export async function replay(flags: SourceFlags & ControllerFlags & ReplayRange): Promise<number> {
  const range = { from: flags.from, to: flags.to, expectHead: flags.expectHead };
  const report = flags.controller
    ? await replayWith(flags, flags.controller, range)
    : await withQueries(flags, (queries) => queries.replay(range));
  print(flags, report, renderReplay);
  return report.mismatchCount === 0 && report.chainIntact ? 0 : 1;
}

async function replayWith(
  flags: SourceFlags,
  files: readonly string[],
  range: ReplayRange,
): Promise<ReplayReport> {
  const [{ withControllers }, verify] = await Promise.all([
    import('../wiring/with-controllers.ts'),
    import('@sexton/verify'),
  ]);
  return withControllers(flags, files, (store, code) =>
    verify.replay(store, { ...range, code }, progressLine.show),
  );
}
