/* What `import … from 'kube-sexton'` gives. Its public types are in packages/sdk. */
import type { RunOptions } from '@sexton/sdk';

/** @public */
export { defineController, defineResource } from '@sexton/loader';
/** @public */
export { openLog } from '@sexton/sdk';

/**
 * The engine is loaded only for a program that runs it.
 * @public
 */
export async function run(options: RunOptions): Promise<void> {
  return (await import('./embed.ts')).embed(options);
}
