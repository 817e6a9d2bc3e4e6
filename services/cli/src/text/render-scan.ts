import { groupBy, joinKind } from '@sexton/model';
import { listed, type ScanItem, type ScanReport } from '@sexton/queries';
import { type Block, counted, type Lines, paragraphs, section } from './output.ts';
import { renderCaveats } from './render-queries.ts';

const GIB = 1024 ** 3;

export function renderScan(report: ScanReport): Lines {
  const { items, scanned } = report;
  const totals = [...groupBy(items, ({ finding }) => finding)].map(
    ([finding, some]) => `${some.length} ${finding}`,
  );
  return paragraphs(
    ...[...groupBy(items, ({ namespace }) => namespace)].map(([namespace, some]) =>
      section(
        `${namespace ? `Namespace ${namespace}` : 'Cluster-scoped'}: ${counted(some.length, 'leftover')}${describeStorage(some)}`,
        [
          ['KIND', 'NAME', 'FINDING', 'CONFIDENCE', 'EVIDENCE'],
          ...some.map(({ kind, name, finding, confidence, evidence }) => [
            kind,
            name,
            finding,
            confidence,
            evidence,
          ]),
        ],
      ),
    ),
    items.length > 0
      ? `Found ${counted(items.length, 'leftover')} among ${counted(scanned, 'object')}: ${totals.join(', ')}${describeStorage(items)}.`
      : `Found no leftovers among ${counted(scanned, 'object')}.`,
    renderScanNotes(report),
  );
}

export function renderScanNotes({ belowConfidence, unchecked, unseen }: ScanReport): Block {
  const [first] = unchecked;
  return [
    belowConfidence > 0 &&
      `Note: ${counted(belowConfidence, 'more is', 'more are')} less certain. Add --min-confidence low to see all.`,
    first && [
      `Note: These kinds were not checked: ${listed(unchecked.map(({ kind, group }) => joinKind(kind, group)))}. Nothing is called unused that one of those could refer to.`,
      `Note: ${joinKind(first.kind, first.group)}: ${first.message}`,
    ],
    renderCaveats(unseen),
  ];
}

function describeStorage(items: readonly ScanItem[]): string {
  const bytes = items.reduce((sum, { storageBytes }) => sum + (storageBytes ?? 0), 0);
  if (bytes === 0) return '';
  const [amount, unit] = bytes < GIB ? [bytes / 1024 ** 2, 'MiB'] : [bytes / GIB, 'GiB'];
  return `, with ${amount.toLocaleString('en-US', { maximumFractionDigits: 1 })} ${unit} of storage`;
}
