import type { Approval, PauseState, Proposal } from '@sexton/controls';
import { describeObject, describePause, groupBy, joinKind } from '@sexton/model';
import { describeReferrers } from '@sexton/queries';
import { labelOfReason } from '@sexton/state/labels';
import { describeRadius, describeRef } from './describe.ts';
import { type Block, counted, firstOf, type Lines, listing, paragraphs, section } from './output.ts';

const MAX_REFUSALS_OF_A_REASON = 2;

const HEADINGS: Readonly<Record<string, string>> = {
  forbidden: 'You may not approve these:',
  paused: 'These wait only for "sexton resume":',
};

/** Lists every item, however many, because the user is about to approve them. */
export function renderProposal(proposal: Proposal): Lines {
  const { items, refused, resets, truncated, paused } = proposal;
  const rows = items.map(({ kind, group, namespace, name, uid, rule, holds, blastRadius }) => [
    joinKind(kind, group),
    namespace || '-',
    name,
    uid,
    rule,
    holds.map(labelOfReason).join(', '),
    blastRadius ? describeRadius(blastRadius) || '-' : 'not shown',
  ]);
  const taken = proposal.blastRadius?.count ?? 0;
  return paragraphs(
    ...[...groupBy(refused, ({ reason }) => HEADINGS[reason] ?? 'No approval releases these:')].map(
      ([heading, some]) => [heading, ...renderRefusals(some)],
    ),
    listing(['KIND', 'NAMESPACE', 'NAME', 'UID', 'RULE', 'WHY HELD', 'TAKES WITH IT'], rows),
    items.map(
      (item) => item.referrerCount > 0 && `Warning: ${describeRef(item)}: ${describeReferrers(item)}`,
    ),
    [
      items.length > 0
        ? `Approving lets Sexton delete ${counted(items.length, 'object')}${taken > 0 ? `, and with that ${taken} more` : ''}.`
        : 'Nothing is waiting for this approval.',
      ...resets.map((rule) => `Approving starts the budget of ${rule} afresh.`),
      truncated && 'More are held than one approval covers. Run this again for the rest.',
      paused && items.length > 0 && 'Sexton is paused, and deletes nothing until "sexton resume".',
    ],
  );
}

/** Only the first few of each reason are shown, so that they do not hide the items to approve. */
function renderRefusals(refused: Proposal['refused']): Lines {
  return [...groupBy(refused, ({ reason }) => reason)].flatMap(([reason, alike]) =>
    firstOf(
      alike.map((each) => `  ${describeRef(each)}: ${each.detail}`),
      MAX_REFUSALS_OF_A_REASON,
      (rest) => `  and ${rest} more (${labelOfReason(reason)})`,
    ),
  );
}

export function renderApproval({ position, approved, skipped, resets }: Approval, wanted: Proposal): Block {
  const stillTripped = wanted.resets.filter((rule) => !resets.includes(rule));
  return [
    position === null
      ? 'Nothing was approved.'
      : `Approved ${counted(approved.length, 'object')}, in record #${position}.`,
    skipped.length > 0 &&
      `${counted(skipped.length, 'object has', 'objects have')} changed since being shown, and so ${skipped.length === 1 ? 'is' : 'are'} left out. Run this again.`,
    ...stillTripped.map(
      (rule) =>
        `The rule ${rule} is still working out what to hold, and stays stopped by its budget. Run this again.`,
    ),
  ];
}

export function renderPause({ paused, changed, pause, openAttempts, hasHiddenAttempts }: PauseState): Lines {
  if (!paused)
    return [
      changed ? 'Resumed. What is due will now be deleted, within the budgets.' : 'Sexton was not paused.',
    ];
  return paragraphs(
    [
      changed
        ? 'Paused. No process starts a write until "sexton resume". Recording goes on.'
        : `It was paused already. ${pause && describePause(pause)}`,
    ],
    section(
      'Requests for these objects were under way, have no outcome yet, and may still land:',
      openAttempts.map((each) => [describeObject(each), each.uid, each.process]),
    ),
    hasHiddenAttempts && 'Requests for objects that you may not get were under way, and may still land.',
  );
}
