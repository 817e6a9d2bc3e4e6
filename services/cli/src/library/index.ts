/* What `import … from 'kube-sexton'` gives. Its public types are in packages/sdk. */
import type { RunOptions } from '@sexton/sdk';

export { defineController, defineResource, openLog } from '@sexton/sdk';

/** The engine is loaded only for a program that runs it. */
export async function run(options: RunOptions): Promise<void> {
  return (await import('./embed.ts')).embed(options);
}
