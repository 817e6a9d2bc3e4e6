/** The version of the logic that decides. Each decision and attempt records it, and replay decides again under it. */
export const DECIDER_VERSION = 2;

/** For each version of the records' schema, the first decider that wrote it. */
export const FIRST_DECIDER_OF_FORMAT: Readonly<Record<number, number>> = { 1: 1, 2: 2 };

/**
 * Every change that can alter a verdict or a gate, with the version at which it began. A change made
 * after a release takes the next version, so that what the release decided still replays.
 */
export const CHANGES = {
  /** An attempt waits until the watcher has shown that its view is current. */
  'current-view': 2,
  /** CEL is charged for the work of each function, and the expressions of a GenerateRule share one budget. */
  'cel-work': 2,
  /** Flux's and kapp's marks for "leave this alone" keep an object, and Kyverno's propagation policy is obeyed. */
  'limiting-marks': 2,
  /** Kyverno's clones are cleaned. What is generated on DELETE stays, and what two policies could have made is held. */
  'kyverno-intent': 2,
  /** What Velero restored after its trigger had gone is held, as the trigger may be restored next. */
  'restored-after-trigger': 2,
  /** A blast radius has what Kubernetes deletes with no ownerReference, such as a claim's volume. */
  'implicit-dependents': 2,
  /** A kind that is blind, or whose watch was resumed, is listed for an object's dependents even if it has no others. */
  'blind-kinds-listed': 2,
  /** A rendered manifest is searched for secrets by names and shapes in every field, and plain settings pass. */
  'secret-shapes': 2,
  /** A teardown keeps what the objects that stay need, and the controllers of their finalizers. */
  'teardown-keeps-needs': 2,
  /** A teardown keeps an object that belongs to another installation than its input's. */
  'teardown-installations': 2,
  /** A teardown deletes what has finalizers before any workload. */
  'teardown-finalizers-first': 2,
  /** What a rule made is held for approval if the rule has gone missing, and was not seen to be deleted. */
  'rule-missing': 2,
} as const;

export type DeciderChange = keyof typeof CHANGES;

/** Whether a version of the decider has a change. */
export function hasChange(decider: number, change: DeciderChange): boolean {
  return decider >= CHANGES[change];
}
