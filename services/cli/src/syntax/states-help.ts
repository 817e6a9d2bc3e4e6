import { labelOf, type STATE_LABELS } from '@sexton/state/labels';

const DELETION_STATES: Readonly<Record<keyof typeof STATE_LABELS, string>> = {
  deleted: 'Sexton sent the request, and it is gone',
  observed: 'a person, a tool or Kubernetes deleted it',
  'already-absent': 'it went before Sexton could delete it',
  'presumed-deleted': "it is gone, but Sexton's request got no reply",
  terminating: 'Kubernetes has not finished deleting it',
  pending: 'a rule wants it gone, and is still waiting',
  'dry-run': 'a rule wants it gone, but is not enforced',
  held: 'a safety check stops its deletion',
  failing: 'the request failed, and Sexton keeps trying',
  withdrawn: 'a rule wanted it gone, and no longer does',
};

export function deletionStatesHelp(): string {
  const rows = Object.entries(DELETION_STATES).map(
    ([state, meaning]) => `  ${state.padEnd(18)}${labelOf(state).padEnd(19)}${meaning}`,
  );
  return ['States (--state takes either of the first two columns):', ...rows].join('\n');
}

export const GENERATED_STATES_HELP = `States:
  in-place  it exists, and is as it should be
  pending   Sexton is about to write it, or waits for something first
  dry-run   Sexton would write it, if the rule were enforced
  held      Sexton will not write it, for the reason that is shown
  failing   the write failed, and Sexton keeps trying`;
