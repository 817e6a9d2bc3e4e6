import { groupBy, joinKind } from '@sexton/model';
import type { ChangeItem, Changes } from '@sexton/queries';
import { describeField, describeRef } from './describe.ts';
import { type Block, counted, firstOf, type Lines, paragraphs, toSeconds } from './output.ts';
import { renderCaveats } from './render-queries.ts';

const MAX_FIELDS_SHOWN = 10;

export function renderChanges({ since, until, items, unseen }: Changes): Lines {
  const counts = (['created', 'updated', 'deleted'] as const).map(
    (wanted) => `${items.filter(({ change }) => change === wanted).length} ${wanted}`,
  );
  return paragraphs(
    `From ${toSeconds(since.at)} to ${toSeconds(until.at)}: ${items.length > 0 ? counts.join(', ') : 'no changes'}.`,
    [...groupBy(items, (item) => (item.topOwner ?? item).uid).values()].map((family) => [
      family[0].topOwner && describeRef(family[0].topOwner),
      family.map(renderItem),
    ]),
    renderCaveats(unseen),
  );
}

function renderItem(item: ChangeItem): Block {
  const { at, change, kind, group, name, managers, fields, topOwner } = item;
  const indent = topOwner ? '  ' : '';
  const subject =
    topOwner?.namespace === item.namespace ? `${joinKind(kind, group)} ${name}` : describeRef(item);
  const by = change === 'created' && managers.length > 0 ? ` by ${managers.join(', ')}` : '';
  const details = firstOf(
    fields.map(describeField),
    MAX_FIELDS_SHOWN,
    (rest) => `and ${counted(rest, 'more field')}`,
  );
  return [
    `${indent}${subject}: ${change} at ${toSeconds(at)}${by}`,
    details.map((line) => `${indent}    ${line}`),
  ];
}
