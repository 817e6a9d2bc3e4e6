import type { Clock, Snapshot, StoreReader } from '@sexton/engine';
import {
  CRD,
  crdNameOf,
  dig,
  digList,
  digText,
  isCustomKind,
  type Json,
  type Kind,
  memoizedFor,
  Problem,
  parseFieldSelector,
  parseLabelSelector,
  sortedBy,
  uniqueBy,
} from '@sexton/model';
import { z } from 'zod';
import { unseen } from '../caveats.ts';
import { readCommittedWithStatus } from '../log-status.ts';
import { paged, textParameter } from '../parameters.ts';
import { findKind } from '../why/find-object.ts';
import { pastClusterQuery } from './cluster.ts';
import { requireCoverageAt } from './coverage.ts';
import { type PastTime, pastTimeOf } from './past-time.ts';
import { candidatesAt, objectsAsOf, readVersions, versionPositionsAt } from './versions.ts';

/** A page ends early once it has looked at this many objects. */
const PAGE = { default: 500, step: 500, maxRead: 5000 };
/** The keys of this many long lists are kept, so that their later pages need not find them again. */
const MAX_KEPT_LISTS = 4;

/** Beside a name and a namespace, the fields that the API server can select by. */
const SELECTABLE: ReadonlyMap<Kind, string> = new Map([
  [
    'Pod',
    'spec.nodeName spec.restartPolicy spec.schedulerName spec.serviceAccountName spec.hostNetwork status.phase status.podIP status.nominatedNodeName',
  ],
  [
    'Event',
    'reason type reportingComponent involvedObject.kind involvedObject.namespace involvedObject.name involvedObject.uid involvedObject.apiVersion involvedObject.resourceVersion involvedObject.fieldPath',
  ],
  ['Secret', 'type'],
  ['Service', 'spec.clusterIP spec.type'],
  ['Namespace', 'status.phase'],
  ['Node', 'spec.unschedulable'],
  ['Job.batch', 'status.successful'],
  ['ReplicaSet.apps', 'status.replicas'],
  ['ReplicationController', 'status.replicas'],
  ['CertificateSigningRequest.certificates.k8s.io', 'spec.signerName'],
]);

export const pastObjectsQuery = pastClusterQuery.extend({
  kind: z.string().min(1).max(2000),
  namespace: textParameter,
  name: textParameter,
  labelSelector: textParameter,
  fieldSelector: textParameter,
  ...paged,
});
export type PastObjectsQuery = z.infer<typeof pastObjectsQuery>;

const json = z.record(z.string(), z.unknown());

export const pastObjects = z.object({
  /** In order of namespace and name. A page can be short, or empty, and still have a `next`. */
  items: z.array(json),
  next: z.string().nullable(),
  /** For a custom resource, the `additionalPrinterColumns` of its CRD. */
  columns: z.array(json),
  unseen,
});
export type PastObjects = z.infer<typeof pastObjects>;

/** The objects of one kind as they were at some time. */
export function listPastObjects(
  store: StoreReader,
  clock: Clock,
  query: PastObjectsQuery,
): Promise<PastObjects> {
  return readCommittedWithStatus(store, clock, async (snapshot, logStatus) => {
    const time = await pastTimeOf(snapshot, query.at, logStatus);
    const kind = await findKind(snapshot, query.kind);
    const unseen = await requireCoverageAt(snapshot, kind, query.namespace, time);
    const definition = await definitionAt(snapshot, kind, time);
    const selects = selectorOf(query, kind, definition);
    const positions = await positionsOf(store, snapshot, { ...query, kind }, time);

    const { limit = PAGE.default, cursor = '0' } = query;
    if (!/^\d{1,15}$/.test(cursor))
      throw new Problem('input', 'The cursor must be the "next" of an earlier page.');
    const items: PastObjects['items'] = [];
    let index = Number(cursor);
    for (
      const end = Math.min(positions.length, index + PAGE.maxRead);
      index < end && items.length < limit;
    ) {
      const step = positions.slice(index, index + PAGE.step);
      const bodies = new Map(
        (await readVersions(snapshot, step)).map(({ position, body }) => [position, body]),
      );
      for (const position of step) {
        const body = bodies.get(position);
        if (body && selects(body)) items.push(body);
        index += 1;
        if (items.length === limit) break;
      }
    }
    const columns = digList(definition, 'additionalPrinterColumns') as PastObjects['columns'];
    return { items, next: index < positions.length ? String(index) : null, columns, unseen };
  });
}

const keptListsOf = memoizedFor((_store: StoreReader) => new Map<string, number[]>());

/** The positions of the versions, in order of namespace and name. */
async function positionsOf(
  store: StoreReader,
  snapshot: Snapshot,
  { kind, namespace, name, cursor }: PastObjectsQuery,
  time: PastTime,
): Promise<number[]> {
  const [kept, key] = [keptListsOf(store), JSON.stringify([time.position, kind, namespace, name])];
  const known = cursor === undefined ? undefined : kept.get(key);
  if (known) return known;
  const candidates = await candidatesAt(snapshot, { kind, namespace: namespace || undefined, name }, time);
  const versions = await versionPositionsAt(snapshot, candidates, time.position);
  const present = candidates.flatMap(({ uid, namespace, name }) => {
    const position = versions.get(uid);
    return position ? { key: `${namespace}/${name}`, position } : [];
  });
  // After a gap, a list records a name's new object before it records the end of the old one.
  const latest = uniqueBy(
    present.sort((a, b) => a.position - b.position),
    ({ key }) => key,
  );
  const positions = sortedBy(latest, ({ key }) => key).map(({ position }) => position);
  if (kept.size >= MAX_KEPT_LISTS) kept.clear();
  if (positions.length > PAGE.default) kept.set(key, positions);
  return positions;
}

/** The entry of its CRD's `versions` in which a custom kind was recorded. */
async function definitionAt(snapshot: Snapshot, kind: Kind, time: PastTime): Promise<Json | undefined> {
  const [info] = isCustomKind(kind) ? await snapshot.select('kinds', { where: { kind } }) : [];
  if (!info) return undefined;
  const candidates = await candidatesAt(snapshot, { kind: CRD, name: crdNameOf(info) }, time);
  const crd = (await objectsAsOf(snapshot, candidates, time.position)).at(-1);
  const served = digList(crd?.body, 'spec', 'versions').filter((version) => dig(version, 'served'));
  return served.find((version) => dig(version, 'name') === info.version) ?? served.at(-1);
}

function selectorOf(
  { labelSelector = '', fieldSelector = '' }: PastObjectsQuery,
  kind: Kind,
  definition: Json | undefined,
): (object: Json) => boolean {
  const selectable = [
    'metadata.name',
    'metadata.namespace',
    ...(SELECTABLE.get(kind)?.split(' ') ?? []),
    ...digList(definition, 'selectableFields').flatMap((field) => digText(field, 'jsonPath')?.slice(1) ?? []),
  ];
  const [byLabels, byFields] = [
    parseLabelSelector(labelSelector),
    parseFieldSelector(fieldSelector, selectable),
  ];
  if (!byLabels) throw new Problem('input', `Cannot read "${labelSelector}" as a label selector.`);
  if (!byFields)
    throw new Problem(
      'input',
      `Cannot select by "${fieldSelector}". The fields of ${kind} are ${selectable.join(', ')}.`,
    );
  return (object) => byLabels(object) && byFields(object);
}
