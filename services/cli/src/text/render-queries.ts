import { compact, joinKind } from '@sexton/model';
import type {
  Cause,
  Caveats,
  DeletionItem,
  DeletionsPage,
  GeneratedPage,
  Life,
  Referrers,
  Why,
  WriteItem,
} from '@sexton/queries';
import { labelOf, labelOfReason } from '@sexton/state/labels';
import type { ReplayReport } from '@sexton/verify';
import { describeField, describeRadius, describeRef } from './describe.ts';
import { counted, type Lines, listing, paragraphs, section, table, toSeconds } from './output.ts';
import { renderBlockers } from './render-stuck.ts';

const MAX_MISMATCHES_SHOWN = 50;

const LINKS: Partial<Record<Cause['link'], string>> = { 'foreground-owner': 'owner', crd: 'CRD' };

export const DELETION_HEADER = ['TIME', 'STATE', 'KIND', 'NAMESPACE', 'NAME', 'REASON', 'RULE'];

export function deletionCells(item: DeletionItem): Lines {
  const { at, state, kind, group, namespace, name, reason, rule } = item;
  return [
    toSeconds(at),
    labelOf(state),
    joinKind(kind, group),
    namespace || '-',
    name,
    labelOfReason(reason),
    rule ?? '-',
  ];
}

export function renderDeletions({ items, next, unseen }: DeletionsPage): Lines {
  return paragraphs(
    listing(DELETION_HEADER, items.map(deletionCells), ['No deletions match.']),
    section(
      'Something still refers to these, and "sexton why" says what:',
      items.flatMap((item) =>
        item.referrerCount ? [[describeRef(item), `used by ${counted(item.referrerCount, 'object')}`]] : [],
      ),
    ),
    renderNext(next),
    renderCaveats(unseen),
  );
}

export function renderGenerated({ items, next, unseen }: GeneratedPage): Lines {
  const rows = items.map((item) => [
    item.state,
    describeWrite(item),
    describeRef(item.trigger),
    item.rule,
    explainWrite(item),
  ]);
  return paragraphs(
    listing(['STATE', 'WHAT', 'MADE FOR', 'BY', 'REASON'], rows, [
      'No GenerateRule or controller wants anything that matches.',
    ]),
    renderNext(next),
    renderCaveats(unseen),
  );
}

function describeWrite(item: WriteItem): string {
  return {
    downstream: describeRef(item),
    finalizer: 'the finalizer',
    rule: 'everything',
    status: 'the status',
  }[item.subject];
}

function explainWrite({ state, reason, detail }: WriteItem): string {
  return state === 'in-place' ? '' : `${detail} [${reason}]`;
}

function describeActor({ actor, audited }: Why): string {
  if (!actor)
    return audited
      ? 'unknown: no audit event in the log names one'
      : 'unknown: only an audit log says who deleted what, and Sexton has been given none';
  const { username, as, sourceIp, userAgent, position } = actor;
  return [
    username,
    as && `as ${as}`,
    sourceIp && `from ${sourceIp}`,
    userAgent && `with ${userAgent}`,
    `(record #${position}${actor.certainty === 'inferred' ? ', matched by name and time' : ''})`,
  ]
    .filter(Boolean)
    .join(' ');
}

function describeCause(cause: Cause): string {
  const deleter = cause.teardown
    ? `the teardown #${cause.teardown.position}`
    : cause.rule && `the rule ${cause.rule}`;
  const link = `its ${LINKS[cause.link] ?? cause.link}${cause.certainty === 'inferred' ? ', judging by the order of events' : ''}`;
  return `${describeRef(cause)} (${link})${deleter ? `, deleted under ${deleter}` : ''}`;
}

/** `deleted` sounds as if it were all that is gone. Whoever typed its label knows better. */
export function renderStateNote(filter: string | undefined): Lines {
  const typed =
    filter
      ?.toLowerCase()
      .split(',')
      .map((each) => each.trim()) ?? [];
  const hasOthers = typed.includes('observed') || typed.includes(labelOf('observed'));
  return typed.includes('deleted') && !hasOthers
    ? [
        'Note: --state deleted is only what Sexton deleted. For all that is gone, whoever deleted it, use --state deleted,observed,already-absent,presumed-deleted.',
      ]
    : [];
}

export function renderNext(next: string | null): Lines {
  return next === null ? [] : [`There are more. Add --cursor ${next}, or raise --limit.`];
}

export function renderWhy(why: Why): Lines {
  const { state, reason, uid, rule, ruleVersion, causes, actor, generatedBy, evidence, otherLives } = why;
  // If the chain of causes ends at a rule, no user deleted the object.
  const isOthers = (state === 'observed' || state === 'already-absent') && !causes.at(-1)?.rule;
  const { edit, evidence: versions = [] } = why.mechanismDetail ?? {};
  const grounds = versions.map(({ position }) => `#${position}`).join(', ');
  const facts = compact([
    [
      'State',
      `${labelOf(state)} (${(why.holds.length > 0 ? why.holds : [reason]).map(labelOfReason).join(', ')})`,
    ],
    ['Uid', uid],
    why.requestedAt && ['Requested', why.requestedAt],
    rule && ['Rule', ruleVersion ? `${rule}, version #${ruleVersion}` : rule],
    ...causes.map((cause, index) => [
      index === 0 ? 'Cause' : '',
      `${index === 0 ? '' : 'after '}${describeCause(cause)}`,
    ]),
    why.causesTruncated && ['', 'after more, which are left out'],
    why.mechanism && ['Mechanism', `${why.mechanism} (worked out from ${grounds || 'the log'})`],
    ...(edit?.fields ?? []).map((field, index) => [index === 0 ? 'Edit' : '', describeField(field)]),
    ...why.owners.map((owner, index) => [
      index === 0 ? 'Owner' : '',
      `${describeRef(owner)} (${owner.state === 'invalid' ? 'invalid: an owner cannot be in another namespace' : owner.state})`,
    ]),
    ...referrerLines(why).map((line, index) => [index === 0 ? 'Used by' : '', line]),
    generatedBy && [
      'Made for',
      `${describeRef(generatedBy.trigger)}, by ${generatedBy.template === null ? '' : `generate[${generatedBy.template}] of `}${generatedBy.rule}`,
    ],
    Boolean(why.blastRadius?.count) && ['Goes with it', describeRadius(why.blastRadius)],
    (actor || (isOthers && !why.causesTruncated)) && ['Who', describeActor(why)],
  ]);
  const called = why.writes.filter(({ trigger }) => trigger.uid === uid);
  // If all the evidence is from one day, the date is printed once and each row shows only the time.
  const days = new Set(evidence.map(({ at }) => at.slice(0, 10)));
  const [day] = days.size === 1 ? days : [];
  const shorten = (text: string): string =>
    day ? text.replaceAll(new RegExp(`${day}T([\\d:.]+)Z`, 'g'), '$1') : text;
  return paragraphs(
    [why.summary],
    table(facts, '  '),
    why.blockers.length > 0 && ['What keeps it from going:', renderBlockers(uid, why.blockers)],
    section(
      'What Sexton maintains for it:',
      called.map((item) => [item.state, describeWrite(item), item.rule, explainWrite(item)]),
    ),
    section(
      `Evidence${day ? `, on ${day} (UTC)` : ''}${why.evidenceTruncated ? ', without the earliest decisions and attempts' : ''}:`,
      evidence.map(({ position, at, role, summary }) => [
        `#${position}`,
        shorten(at),
        role,
        shorten(summary),
      ]),
    ),
    renderOtherLives(otherLives),
    renderCaveats(why.unseen),
  );
}

export function referrerLines({ referrers, referrerCount }: Referrers): Lines {
  const rest = referrerCount - referrers.length;
  return [...referrers.map(describeRef), ...(rest > 0 ? [`and ${rest} more`] : [])];
}

export function renderOtherLives(lives: readonly Life[]): Lines {
  const rows = lives.map(({ uid, goneAt }) => [uid, goneAt ? `gone at ${goneAt}` : 'exists']);
  return section('Others that have had this name:', rows);
}

export function renderReplay(report: ReplayReport): Lines {
  const { records, decisions, attempts, mismatches, mismatchCount, chainIntact, position, headHash } = report;
  const shown = mismatches.slice(0, MAX_MISMATCHES_SHOWN);
  return paragraphs(
    [
      Boolean(report.prunedUpTo) &&
        `Started from the snapshot at #${report.prunedUpTo}, up to which the log is pruned.`,
      `Replayed ${counted(records, 'record')}, with ${counted(decisions, 'decision')} and ${counted(attempts, 'attempt')}.`,
      mismatchCount === 0
        ? `Every ${report.unchecked.length > 0 ? 'one that was checked' : 'one'} follows from the evidence, and no decision is missing.`
        : `Found ${counted(mismatchCount, 'mismatch', 'mismatches')}.`,
      chainIntact
        ? `The chain is intact up to #${position}, whose hash is ${headHash}.`
        : 'The chain is broken: the log has been changed.',
    ],
    report.unchecked.map(
      ({ controller, hash, count, from, to }) =>
        `Not checked: ${counted(count, 'run')} of the controller ${controller}, from #${from} to #${to}. Give its code, whose hash was ${hash}, with --controller.`,
    ),
    table(
      shown.map((each) => [`#${each.position}`, each.type, each.message]),
      '  ',
    ),
    mismatchCount > shown.length &&
      `These are the first ${shown.length}. Use -o json, or --from, to see more.`,
  );
}

export function renderCaveats(unseen: Caveats): Lines {
  return unseen.map(({ message }) => `Note: ${message}`);
}
