import { z } from 'zod';

export interface ReplayRange {
  /** The log is always folded, and its chain checked, from its start or its snapshot. Decisions are checked from here. */
  readonly from?: number | undefined;
  readonly to?: number | undefined;
  /** `POSITION:HASH`, as it was noted down at some time. */
  readonly expectHead?: string | undefined;
}

export const mismatch = z.object({
  type: z.enum([
    'unsupported-decision',
    'missing-decision',
    'attempt-without-decision',
    'unsupported-attempt',
    'unsupported-approval',
    'outcome-without-attempt',
    'altered-record',
    'missing-record',
    'unexpected-head',
  ]),
  position: z.int(),
  uid: z.string().optional(),
  message: z.string(),
});
export type Mismatch = z.infer<typeof mismatch>;

export function unsupported(position: number, message: string): Mismatch {
  return { type: 'unsupported-decision', position, message };
}

export const replayReport = z.object({
  records: z.int(),
  decisions: z.int(),
  attempts: z.int(),
  /** The first thousand. */
  mismatches: z.array(mismatch),
  mismatchCount: z.int(),
  chainIntact: z.boolean(),
  /** The runs of `reconcile` that were not made again, as their code was not given, with the first and the last position. */
  unchecked: z.array(
    z.object({
      controller: z.string(),
      hash: z.string().nullable(),
      count: z.int(),
      from: z.int(),
      to: z.int(),
    }),
  ),
  /** The last record replayed. Its hash vouches for all before it. */
  position: z.int(),
  headHash: z.string(),
  /** The cut whose snapshot it started from. */
  prunedUpTo: z.int().nullable(),
});
export type ReplayReport = z.infer<typeof replayReport>;
