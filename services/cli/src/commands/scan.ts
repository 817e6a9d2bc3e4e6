import { systemClock } from '@sexton/host';
import { inventoryOfCluster, type ScanQuery, type ScanReport, scan, suggestRules } from '@sexton/queries';
import { findSocketFolder } from '@sexton/store';
import type { SourceFlags } from '../flags.ts';
import { locateStore } from '../settings/store-location.ts';
import { print, printNotes } from '../text/output.ts';
import { progressLine } from '../text/progress-line.ts';
import { renderManifests } from '../text/render-manifests.ts';
import { renderScan, renderScanNotes } from '../text/render-scan.ts';
import { reachCluster } from '../wiring/open-cluster.ts';
import { withQueries } from '../wiring/with-queries.ts';

export async function scanCommand(
  flags: SourceFlags & ScanQuery & { readonly suggest?: boolean },
): Promise<number> {
  const query = { namespace: flags.namespace, kind: flags.kind, minConfidence: flags.minConfidence };
  const report = (await usesLog(flags))
    ? await withQueries(flags, (queries) => queries.scan(query))
    : await progressLine.during('Listing the cluster', scanCluster(flags, query));
  if (!flags.suggest) {
    print(flags, report, renderScan);
    return 0;
  }
  const rules = suggestRules(report.items);
  if (rules.length > 0 || flags.output === 'json')
    print(flags, { apiVersion: 'v1', kind: 'List', items: rules }, () => renderManifests(rules));
  printNotes([
    rules.length === 0 && 'Nothing was found, so there is no rule to suggest.',
    renderScanNotes(report),
  ]);
  return 0;
}

/** The context's own store is used only while a Sexton has it open. Otherwise it may be long out of date. */
async function usesLog(flags: SourceFlags): Promise<boolean> {
  return (flags.store ?? flags.server ?? findSocketFolder(await locateStore(flags))) !== undefined;
}

async function scanCluster(flags: SourceFlags, query: ScanQuery): Promise<ScanReport> {
  const { signal } = new AbortController();
  const { cluster, discovery } = await reachCluster(flags, signal);
  return scan(
    await inventoryOfCluster({ cluster, clock: systemClock }, discovery, query.namespace, signal),
    query,
  );
}
