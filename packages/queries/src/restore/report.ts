import { z } from 'zod';
import { unseen } from '../caveats.ts';
import { objectRef } from '../object-ref.ts';
import { oneObject, yesOrNo } from '../parameters.ts';
import type { WhyQuery } from '../why/report.ts';

const text = z.string();

/** With `cascade`, what went with the object is restored too. */
export const restoreQuery = z.object({ ...oneObject, cascade: yesOrNo, yaml: yesOrNo });
export type RestoreQuery = WhyQuery & z.infer<typeof restoreQuery>;

export const restoreItem = objectRef.extend({
  uid: text,
  /** The record whose body it is made from. */
  source: z.int(),
  /** The uid of the item that took it along. Null for the first. */
  cause: text.nullable(),
  /** Null if it is left out. */
  manifest: z.record(text, z.unknown()).nullable(),
  /** `ready`; `incomplete` where values were never kept; or, if it is left out, `remade` or `no-body`. */
  state: text,
  /** The ownerReferences that the manifest lacks, as their owners are not known to exist. */
  droppedOwners: z.array(z.record(text, z.unknown())),
  warnings: z.array(z.object({ code: text, message: text })),
});
export type RestoreItem = z.infer<typeof restoreItem>;

/** In the order in which they can be created. */
export const restoration = z.object({
  /** Each has its manifest as `yaml` too, if that was asked for. */
  items: z.array(restoreItem.extend({ yaml: text.optional() })),
  unseen,
});
export type Restoration = z.infer<typeof restoration>;
