import type { TextFile } from '@sexton/model';
import { type Validation, validateRules } from '@sexton/queries';
import type { SourceFlags } from '../flags.ts';
import { readRulePaths } from '../input/read-paths.ts';
import { print } from '../text/output.ts';
import { renderValidation } from '../text/render-validation.ts';
import { withQueries } from '../wiring/with-queries.ts';

export async function validate(flags: SourceFlags, paths: readonly string[]): Promise<number> {
  const validation = await check(flags, await readRulePaths(paths));
  print(flags, validation, renderValidation);
  return validation.valid ? 0 : 2;
}

/** Validation needs no cluster. It uses one only when a flag names it. */
async function check(flags: SourceFlags, files: readonly TextFile[]): Promise<Validation> {
  if (flags.server !== undefined || flags.store !== undefined)
    return withQueries(flags, (queries) => queries.validate(files));
  if (flags.kubeconfig === undefined && flags.context === undefined) return validateRules(files, null);
  const { reachCluster } = await import('../wiring/open-cluster.ts');
  const { discovery } = await reachCluster(flags, new AbortController().signal);
  return validateRules(files, discovery.kinds);
}
