import { z } from 'zod';
import { unseen } from '../caveats.ts';
import { objectRef } from '../object-ref.ts';
import { oneObject, textParameter, yesOrNo } from '../parameters.ts';
import type { WhyQuery } from '../why/report.ts';

const text = z.string();
const json = z.record(text, z.unknown());

/** It names an object, or a namespace and a time, or a teardown. */
export const restoreQuery = z.object({
  ...oneObject,
  object: oneObject.object.optional(),
  at: textParameter.describe('A position, a time, or a duration before now'),
  teardown: textParameter.describe("The position of a teardown's record, or `last`"),
  cascade: yesOrNo.describe('Also what went with the object'),
  yaml: yesOrNo,
});
export type RestoreQuery = Pick<WhyQuery, 'among'> & z.infer<typeof restoreQuery>;

export const restoreItem = objectRef.extend({
  uid: text,
  /** The record whose body it is made from. */
  source: z.int(),
  /** The uid of the item that took it along, if one did. */
  cause: text.nullable(),
  /** Null if it is left out. An object that was asked for by name always has one, if the log has its body. */
  manifest: json.nullable(),
  /**
   * `ready`; `incomplete` where it lacks secret values; `no-body`; or why it is not to be created:
   * `remade`, `exists`, `finished`, `surplus`, `lost` or `was-leaving`.
   */
  state: text,
  /** The ownerReferences that the manifest lacks, as their owners are not known to exist. */
  droppedOwners: z.array(json),
  warnings: z.array(z.object({ code: text, message: text })),
  /** The items of one wave can be created at once. */
  wave: z.int(),
  /** The uids of the items without which it must not be created. */
  needs: z.array(text),
  /** Its secret values as an age file in base64, the record that has that, and the manifest with their placeholders. */
  sealed: z
    .object({ position: z.int(), recipients: z.array(text), ciphertext: text, manifest: json })
    .nullable(),
  /** The entries of its managedFields that are to be put back. */
  managers: z.array(json),
  /** What its kind needs in order to work again, beyond the manifest. */
  followUp: z.object({
    volumeName: text.optional(),
    status: json.optional(),
    wasSuspended: z.boolean().optional(),
    preferredSpec: json.optional(),
  }),
  /** For an object that was asked for by name and time: from what has its name now, to what it was. */
  diff: z.array(text).nullable(),
});
export type RestoreItem = z.infer<typeof restoreItem>;

/** In the order in which they can be created. */
export const restoration = z.object({
  /** Each has its manifest as `yaml` too, if that was asked for. */
  items: z.array(restoreItem.extend({ yaml: text.optional() })),
  /** The uid of the object that was asked for by name. */
  root: text.nullable(),
  /** The record as of which the objects are taken, if a time was given. */
  asOf: z.object({ position: z.int(), at: text }).nullable(),
  unseen,
});
export type Restoration = z.infer<typeof restoration>;
