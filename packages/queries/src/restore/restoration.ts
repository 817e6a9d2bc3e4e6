import type { Clock, Snapshot, StoreReader } from '@sexton/engine';
import { installationsOf, installsCharts, plus, splitInstallation, toYaml } from '@sexton/model';
import { caveatsOf, listed, notesFrom } from '../caveats.ts';
import { gapsWithin } from '../gaps.ts';
import { type LogStatus, readCommittedWithStatus } from '../log-status.ts';
import { diffTo, holdersOf, noteOn } from './holders.ts';
import { toItem } from './item.ts';
import { inOrder } from './order.ts';
import type { Restoration, RestoreQuery } from './report.ts';
import { RestoreSet } from './restore-set.ts';
import { addRuleWarnings } from './rule-warnings.ts';
import { notThen, type Selection, select } from './selection.ts';
import { type Version, versionsOf } from './versions.ts';

/** The plan of a restore: the manifests that would bring some objects back, in order. It changes nothing. */
export function readRestoration(store: StoreReader, clock: Clock, query: RestoreQuery): Promise<Restoration> {
  return readCommittedWithStatus(store, clock, async (snapshot, logStatus) => {
    const selection = await select(snapshot, logStatus, query);
    const { root, asOf, notes = [] } = selection;
    const versions = await versionsIn(snapshot, selection, query, logStatus);
    if (root && asOf && !versions.some(({ object }) => object === root)) throw notThen(root, asOf);
    const gaps = asOf ? await gapsWithin(snapshot, asOf.at, plus(asOf.at, 1)) : [];
    const gap =
      gaps.length > 0 &&
      `The log may be out of date for that time. ${listed(gaps.map(({ message }) => message))}`;
    const holders = await holdersOf(snapshot, versions);

    const items = await snapshot.evaluate((view) => {
      const set = new RestoreSet(view, versions, root?.uid);
      const items = versions.flatMap((version) => {
        const holder = holders.get(version.object.uid);
        const note = holder && noteOn(version, holder, !root && asOf !== null);
        const item = toItem(set, version, note?.code === 'exists' ? note : undefined);
        if (note && note.code !== 'exists' && item.manifest) item.warnings.push(note);
        const isComparable = asOf && holder && (query.among?.includes(holder.object.uid) ?? true);
        if (isComparable && set.isRoot(version)) item.diff = diffTo(view, version, holder);
        // Nobody asked for a companion that is made again.
        return root && !query.cascade && item.state === 'remade' ? [] : item;
      });
      addRuleWarnings(view, items, snapshot.head.position, logStatus.now);
      return inOrder(set, items);
    });
    return {
      items: items.map((item) =>
        query.yaml && item.manifest ? { ...item, yaml: toYaml(item.manifest) } : item,
      ),
      root: root?.uid ?? null,
      asOf,
      unseen: [
        ...notes,
        ...notesFrom({ gap }),
        ...caveatsOf(logStatus, query.cascade ? undefined : root?.kind),
      ],
    };
  });
}

async function versionsIn(
  snapshot: Snapshot,
  { objects, bystanders = [], asOf }: Selection,
  { namespace }: RestoreQuery,
  { cluster }: LogStatus,
): Promise<Version[]> {
  const isInstalledFromHere = ({ past }: Version): boolean =>
    installationsOf(past?.body)
      .map(splitInstallation)
      .some((installation) => installsCharts(installation.tool) && installation.namespace === namespace);
  return [
    ...(await versionsOf(snapshot, objects, asOf?.position, cluster)),
    ...(await versionsOf(snapshot, bystanders, asOf?.position, cluster)).filter(isInstalledFromHere),
  ];
}
