function findingThat<const Action>(action: Action) {
  return <const Reason>(reason: Reason, detail: string) => ({ action, reason, detail });
}

/** Findings that have only a reason and a sentence, for a deletion or for a write. */
export const none = findingThat('none');
export const wait = findingThat('wait');
export const hold = findingThat('hold');
