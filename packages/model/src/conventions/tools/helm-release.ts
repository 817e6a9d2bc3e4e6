import { z } from 'zod';

const text = z.string();

/** What a teardown needs of one revision, as Helm stores it. Lists that are empty are null or left out. */
export const helmRevision = z.object({
  manifest: text.nullish(),
  hooks: z
    .array(z.object({ name: text, kind: text, manifest: text, events: z.array(text).nullish() }))
    .nullish(),
  /** Their data is in base64. The charts that it depends on are not stored. */
  chart: z.object({ files: z.array(z.object({ name: text, data: text.nullish() })).nullish() }).nullish(),
});
export type HelmRevision = z.infer<typeof helmRevision>;

export const HELM_RECORDS = {
  kinds: ['Secret', 'ConfigMap'],
  deleteEvents: ['pre-delete', 'post-delete'],
  crdFile: /^crds\/.*\.(ya?ml|json)$/,
  /** The number of the revision, if this is the name of a release's record. */
  revisionIn(release: string, name: string): number | undefined {
    const [, of, revision] = /^sh\.helm\.release\.v1\.(.+)\.v(\d+)$/.exec(name) ?? [];
    return of === release ? Number(revision) : undefined;
  },
} as const;
