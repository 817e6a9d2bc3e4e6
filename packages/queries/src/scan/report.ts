import { z } from 'zod';
import { unseen } from '../caveats.ts';
import { objectRef } from '../object-ref.ts';
import { textParameter, yesOrNo } from '../parameters.ts';

const text = z.string();

/** The least certain first. */
export const confidence = z.enum(['low', 'medium', 'high']);

export const scanQuery = z.object({
  namespace: textParameter,
  kind: textParameter,
  minConfidence: textParameter.describe('`high`, `medium` or `low`. The default is medium'),
  suggest: yesOrNo.describe('Give each finding a rule of its own, as `suggestion`'),
});
export type ScanQuery = z.infer<typeof scanQuery>;

export const scanItem = objectRef.extend({
  uid: text,
  finding: z.enum(['unused', 'orphan', 'dangling', 'finished']),
  /** Which check found it. */
  reason: z.enum([
    'no-referrer',
    'released',
    'no-objects',
    'empty',
    'trigger-gone',
    'policy-trigger-gone',
    'policy-gone',
    'installation-gone',
    'target-gone',
    'selects-nothing',
    'finished',
  ]),
  confidence,
  evidence: text,
  createdAt: text.nullable(),
  /** When it lost its last referrer. Null unless a log shows that. */
  unusedSince: text.nullable(),
  /** What a claim requests, or a volume holds. */
  storageBytes: z.number().nullable(),
  /** A rule in DryRun mode, if that was asked for. A general one also finds the next such leftover. Any other names this object by uid. */
  suggestion: z.object({ yaml: text, isGeneral: z.boolean() }).optional(),
});
export type ScanItem = z.infer<typeof scanItem>;

export const scanReport = z.object({
  /** In order of namespace. */
  items: z.array(scanItem),
  /** How many more there are below the confidence that was asked for. */
  belowConfidence: z.int(),
  /** The kinds that could not be read. Nothing is claimed that one of them could contradict. */
  unchecked: z.array(z.object({ group: text, kind: text, message: text })),
  /** How many objects were looked at. */
  scanned: z.int(),
  unseen,
});
export type ScanReport = z.infer<typeof scanReport>;

/** What one check says of one object. */
export type Leftover = Pick<ScanItem, 'finding' | 'reason' | 'confidence' | 'evidence'> &
  Partial<Pick<ScanItem, 'unusedSince'>>;
