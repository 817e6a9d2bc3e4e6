import { z } from 'zod';
import { actor } from '../actors/actor.ts';
import { objectRef } from '../object-ref.ts';

const text = z.string();

export const finalizerController = objectRef.extend({
  /** It is `down` if it exists and has no Pod that is ready. */
  state: z.enum(['running', 'down', 'gone']),
  goneAt: text.nullable(),
  deletedBy: actor.nullable(),
});
export type FinalizerController = z.infer<typeof finalizerController>;

/** One of the things at the end of the chain that a deletion waits for. */
export const blocker = objectRef.extend({
  reason: z.enum([
    'finalizer',
    'api-unavailable',
    'dead-webhook',
    'in-use',
    'node-down',
    'shutting-down',
    'not-deleted',
    'unseen',
  ]),
  /** For the reason `finalizer`, those that it waits for. Otherwise all that it has. */
  finalizers: z.array(text),
  /** The objects between the one that is stuck and this one. */
  via: z.array(objectRef),
  detail: text,
  /** The field managers that added those finalizers. */
  managers: z.array(text),
  /** The workload that seems to be the one to remove them. Null if the log does not show one. */
  controller: finalizerController.nullable(),
  /** What to do, the safest first. A command is its words, with no quoting. */
  remedies: z.array(z.object({ advice: text, command: z.array(text).nullable() })),
});
export type Blocker = z.infer<typeof blocker>;
export type Remedy = Blocker['remedies'][number];
