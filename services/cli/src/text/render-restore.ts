import { groupBy } from '@sexton/model';
import type { Restoration, RestoreItem } from '@sexton/queries';
import type { RestoreResult } from '@sexton/restore';
import { describeRef } from './describe.ts';
import { type Block, counted, firstOf, type Lines, paragraphs, section, table } from './output.ts';
import { renderCaveats } from './render-queries.ts';

/** Of objects that are skipped for the same reason, this many are named. */
const MAX_ALIKE = 5;

const isLost = ({ state }: RestoreItem): boolean => ['incomplete', 'no-body', 'lost'].includes(state);
const notesOf = ({ warnings }: Pick<RestoreItem, 'warnings'>): string =>
  warnings.map(({ message }) => message).join(' ');
const hasWarning = ({ warnings }: RestoreItem, wanted: string): boolean =>
  warnings.some(({ code }) => code === wanted);

/** What is created, in order, what is skipped and why, and what cannot come back. */
export function renderRestorePlan({ items: all, asOf, unseen }: Restoration): Lines {
  const back = all.filter((item) => hasWarning(item, 'restored'));
  const items = all.filter((item) => !hasWarning(item, 'restored'));
  const rowOf = (item: RestoreItem): Lines => [describeRef(item), notesOf(item)];
  const skipped = items.filter((item) => item.state !== 'ready' && !isLost(item));
  const skippedRows = [...groupBy(skipped, notesOf).values()].flatMap((alike) => [
    ...alike.slice(0, MAX_ALIKE).map(rowOf),
    ...(alike.length > MAX_ALIKE ? [[`and ${counted(alike.length - MAX_ALIKE, 'more object')}`]] : []),
  ]);
  return paragraphs(
    asOf && `As of record ${asOf.position}, from ${asOf.at}.`,
    all.length === 0 && 'The log shows nothing that has gone since.',
    section(
      'Created by an earlier run, and only checked:',
      back.map((item) => [describeRef(item)]),
    ),
    section('To create, in this order:', items.filter(({ state }) => state === 'ready').map(rowOf)),
    section('Skipped:', skippedRows),
    section('Cannot come back:', items.filter(isLost).map(rowOf)),
    all.map(renderDiff),
    renderCaveats(unseen),
  );
}

/** What goes beside the manifests. One object needs no plan, only its warnings. */
export function renderPreview(plan: Restoration): Block {
  const { items, root, unseen } = plan;
  const [only] = items;
  if (only?.uid === root && items.length === 1)
    return [
      only.warnings.map(({ message }) => `Warning: ${describeRef(only)}: ${message}`),
      renderDiff(only),
      renderCaveats(unseen),
    ];
  return paragraphs(
    renderRestorePlan(plan),
    items.some(({ state }) => state === 'ready') &&
      'Nothing was created. Add --apply, which also links owners, binds volumes and gives fields back to their managers.',
  );
}

function renderDiff({ diff }: RestoreItem): Block {
  if (!diff) return null;
  return diff.length === 0 ? 'It is the same now as it was then.' : ['--- now', '+++ then', diff];
}

/** The plan has named every object, so this gives only what went otherwise, and counts the rest. */
export function renderRestored(results: readonly RestoreResult[], { items }: Restoration): Lines {
  const planned = new Set(items.flatMap(({ uid, warnings }) => warnings.map(({ code }) => `${uid}/${code}`)));
  const tried = results.filter(({ outcome }) => outcome !== 'left-out');
  const back = tried.filter(({ outcome }) => outcome === 'created' || outcome === 'restored');
  const rows = tried.flatMap((item) => {
    const news = notesOf({
      warnings: item.warnings.filter(({ code }) => !planned.has(`${item.uid}/${code}`)),
    });
    const detail = [item.message, news].filter(Boolean).join(' ');
    return detail || tried.length === 1
      ? [[item.outcome, describeRef(item), detail || (item.createdUid ?? '')]]
      : [];
  });
  const emptied = tried.filter((item) => item.createdUid && hasWarning(item, 'data-lost')).map(describeRef);
  return paragraphs(table(rows), [
    `Restored ${back.length.toLocaleString('en-US')} of ${counted(tried.length, 'object')}.`,
    firstOf(
      emptied.map((claim) => `${claim} came back without its data.`),
      MAX_ALIKE,
      (rest) => `So did ${counted(rest, 'more claim')}.`,
    ),
    back.length < tried.length && 'Once the causes above are put right, the same command carries on.',
  ]);
}
