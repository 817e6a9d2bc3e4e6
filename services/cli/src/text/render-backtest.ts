import { elapsedMs, formatDuration } from '@sexton/model';
import type { DeletionItem } from '@sexton/queries';
import { labelOfReason } from '@sexton/state/labels';
import type { BacktestItem, BacktestReport } from '@sexton/verify';
import { describeRef } from './describe.ts';
import { type Block, counted, type Lines, paragraphs, section, toSeconds } from './output.ts';
import { renderCaveats } from './render-queries.ts';

export function renderBacktest(
  { from, to, rules, items, held, pending, spared, gaps, unseen }: BacktestReport,
  limit: number,
): Lines {
  const list = <Item>(
    title: string,
    all: readonly Item[],
    cellsOf: (item: Item) => Lines,
    header: Lines[] = [],
  ): Block =>
    all.length > 0 && [
      section(title, [...header, ...all.slice(0, limit).map(cellsOf)]),
      all.length > limit && `  And ${all.length - limit} more. Raise --limit, or use -o json.`,
    ];
  const cells = (item: DeletionItem): string[] => [
    toSeconds(item.at),
    describeRef(item),
    labelOfReason(item.reason),
    ...(rules.length > 1 ? [item.rule ?? ''] : []),
  ];
  const alive = items.filter(({ actual }) => actual.state === 'alive');
  const changing = items.filter(({ changesAfter }) => changesAfter.count > 0);
  return paragraphs(
    [
      `From ${toSeconds(from)} to ${toSeconds(to)}, ${rules.length > 1 ? `the ${rules.length} rules` : `the rule ${rules[0]}`} would have deleted ${counted(items.length, 'object')}.`,
      items.length > 0 &&
        `Of those, ${alive.length} still ${alive.length === 1 ? 'exists' : 'exist'}, and ${changing.length} changed afterwards.`,
    ],
    // Objects that changed afterwards were probably in use, so they are listed first.
    list(
      'Would have been deleted:',
      [...new Set([...changing, ...items])],
      (item) => [...cells(item), describeActual(item)],
      [['TIME', 'OBJECT', 'REASON', ...(rules.length > 1 ? ['RULE'] : []), 'WHAT REALLY HAPPENED']],
    ),
    list('Would have been held:', held, cells),
    list('Would be about to go:', pending, cells),
    list('Sexton really deleted these, but would now have left them:', spared, cells),
    list('Gaps in the recording, in which the rules might have done otherwise:', gaps, (gap) => [
      toSeconds(gap.from),
      formatDuration(elapsedMs(gap.from, gap.to)),
      gap.message,
    ]),
    renderCaveats(unseen),
  );
}

function describeActual({ at, actual, changesAfter, blastRadius, referrerCount }: BacktestItem): string {
  const lagMs = elapsedMs(at, actual.at ?? at);
  const deleter =
    actual.state === 'observed' || actual.state === 'already-absent'
      ? 'someone else'
      : actual.rule
        ? `the rule ${actual.rule}`
        : 'Sexton';
  return [
    actual.at === null
      ? 'still exists'
      : actual.state === 'terminating'
        ? 'is terminating'
        : `deleted by ${deleter} ${formatDuration(Math.abs(lagMs))} ${lagMs < 0 ? 'earlier' : 'later'}`,
    changesAfter.lastAt &&
      `changed ${counted(changesAfter.count, 'time')} afterwards, last at ${toSeconds(changesAfter.lastAt)}`,
    referrerCount > 0 && `${counted(referrerCount, 'object')} still referred to it`,
    blastRadius?.count && `${counted(blastRadius.count, 'more object')} would have gone with it`,
  ]
    .filter(Boolean)
    .join('; ');
}
