import { z } from 'zod';

/** Why it is not certain that someone meant to delete a rule that is gone. */
export const removalDoubt = z.enum(['not-loaded', 'all-files-gone', 'crd-removed', 'unseen']);
export type RemovalDoubt = z.infer<typeof removalDoubt>;

export const REMOVAL_DOUBTS: Readonly<Record<RemovalDoubt, string>> = {
  'not-loaded': 'A watcher started or took over without the rule in its --rules.',
  'all-files-gone': 'All the rules of --rules went at once.',
  'crd-removed': 'The rule went with its CRD.',
  unseen: 'Sexton did not see how the rule went.',
};
