import {
  consent,
  identity,
  instant,
  person,
  protection,
  step,
  stepOutcome,
  stepReason,
  teardownResult,
} from '@sexton/model';
import { z } from 'zod';

const text = z.string();

export const teardownRow = z.object({
  position: z.int(),
  at: instant,
  epoch: z.int(),
  by: person,
  sources: z.array(text),
  inputDigest: text,
  protection,
  namedKinds: z.array(text),
  consent,
  /** The extras and the dependents that its plan showed. */
  accounted: z.array(text),
  /** Null until the first begins. */
  wave: z.int().nullable(),
  /** When the lists that it goes by were made. */
  listedAt: instant,
  /** Null while it runs, and after a crash. */
  endedAs: z.union([teardownResult, z.literal('resumed')]).nullable(),
});

/** What one teardown's plan says about one object that existed. */
export const teardownStepRow = identity.extend({
  teardown: z.int(),
  address: text,
  ...step.pick({ action: true, reason: true, detail: true, wave: true }).shape,
  /** The uids of the input that need it. */
  neededBy: z.array(text),
  /** The installations that it was part of for the plan. Null for an extra, which goes whoever's it is. */
  belongsTo: z.array(text).nullable(),
  /** Why it is not to be deleted after all. */
  hold: stepReason.nullable(),
  /** Null until the teardown ends. Then the reason and the detail are the outcome's. */
  outcome: stepOutcome.nullable(),
});
