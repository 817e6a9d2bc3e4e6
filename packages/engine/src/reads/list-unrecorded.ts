import {
  compareVersions,
  dig,
  type Failure,
  identityOf,
  type JsonObject,
  type KindInfo,
  type LiveList,
  toObservationOfAny,
} from '@sexton/model';
import { inThisEpoch, rowOf, WHOLE } from '@sexton/state';
import { listWhole } from './list-facts.ts';
import type { ReadPorts } from './live-read.ts';

/** They go into one record. */
const MAX_UNRECORDED = 10_000;

/** Lists a kind, and keeps the objects of which the log lacks this version. The log speaks for the rest. */
export async function listUnrecorded(
  { store, cluster }: ReadPorts,
  info: KindInfo,
  namespace: string,
  signal: AbortSignal,
): Promise<LiveList['members'] | Failure> {
  const settings = await store.read((snapshot) => snapshot.evaluate((view) => rowOf(view, 'cluster', WHOLE)));
  const listed: { resourceVersion: string; member: LiveList['members'][number] }[] = [];
  const take = (object: JsonObject): string | undefined => {
    const observation = toObservationOfAny(info, object, settings?.redactedFields ?? []);
    if (!observation) return 'An object in the list has no name.';
    const { facts, references } = observation;
    const labels = (dig(object, 'metadata', 'labels') ?? {}) as Record<string, string>;
    const unowned = { keptBy: null, partOf: null, implicitOwner: null, ownerUids: [] };
    listed.push({
      resourceVersion: facts.resourceVersion,
      member: { ...identityOf(facts), ...unowned, refersTo: references.to, labels },
    });
    return undefined;
  };
  const failure = await listWhole(
    cluster,
    info,
    { namespace, metadataOnly: info.kind === 'Secret' },
    take,
    signal,
  );
  if (failure) return failure;
  const unrecorded = await store.read((snapshot) =>
    snapshot.evaluate((view) =>
      listed.flatMap(({ resourceVersion, member }) => {
        const known = inThisEpoch(view, rowOf(view, 'objects', member.uid));
        const isRecorded =
          known && (known.goneAt || compareVersions(resourceVersion, known.resourceVersion) !== 'newer');
        return isRecorded ? [] : member;
      }),
    ),
  );
  const message = `The log lacks over ${MAX_UNRECORDED} of its objects.`;
  return unrecorded.length > MAX_UNRECORDED ? { type: 'failed', reason: 'malformed', message } : unrecorded;
}
