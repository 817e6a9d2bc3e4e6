import { z } from 'zod';

/** What discovery says about a kind, in the version that the server prefers. */
export const kindInfo = z.object({
  kind: z.string(),
  version: z.string(),
  plural: z.string(),
  namespaced: z.boolean(),
  shortNames: z.array(z.string()),
  verbs: z.array(z.string()),
});
export type KindInfo = z.infer<typeof kindInfo>;
