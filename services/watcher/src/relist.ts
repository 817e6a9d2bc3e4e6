import { type Cluster, type Expired, NOT_A_READ, observe, startEpochIfContradicted } from '@sexton/engine';
import {
  compareVersions,
  type Failure,
  type Instant,
  type KindInfo,
  toObservationOfAny,
  uidAsListed,
} from '@sexton/model';
import type { Row } from '@sexton/state';
import { livingObjects, recordAbsences, syncChangedRules } from './record-objects.ts';
import type { Scope } from './scopes.ts';
import type { WatcherContext } from './watcher-context.ts';

export interface Listed {
  readonly type: 'listed';
  /** Empty if the list had none. */
  readonly resourceVersion: string;
  readonly startedAt: Instant;
}

export interface RelistOptions {
  readonly pageSize: number;
  /** When the view was last current; null if it never was. */
  readonly gapStart: Instant | null;
}

/**
 * Lists a scope and records what differs from the log. Each page is committed before the next is
 * asked for. Absence is inferred only at the end, when every page of one list has been read.
 */
export async function relist(
  context: WatcherContext,
  { info, namespace, redactedFields }: Scope,
  { pageSize, gapStart }: RelistOptions,
  signal: AbortSignal,
): Promise<Listed | Expired | Failure> {
  const { cluster, store, runtime, sealer } = context;
  const { position: basis } = await store.head();
  const startedAt = runtime.clock.now();
  const seen = new Set<string>();
  let resourceVersion: string | undefined;
  let continueToken: string | undefined;
  do {
    const page = await cluster.list(info, { namespace, limit: pageSize, continueToken }, signal);
    if (page.type !== 'page') return page;
    resourceVersion ??= page.resourceVersion;
    continueToken = page.continueToken;
    const observations = page.objects.flatMap(
      (object) => toObservationOfAny(info, object, redactedFields) ?? [],
    );
    if (observations.length < page.objects.length) {
      return { type: 'failed', reason: 'malformed', message: 'An object in the list has no name.' };
    }
    if (observations.length === 0) continue;
    const facts = observations.map((observation) => observation.facts);
    for (const { uid } of facts) seen.add(uid);
    const readBasis = resourceVersion === '' ? NOT_A_READ : basis;
    const recordable = sealer ? await Promise.all(observations.map(sealer)) : observations;
    await context.append((log) => {
      if (facts.some((each) => startEpochIfContradicted(log, each, readBasis))) return;
      for (const observation of recordable) observe(log, observation);
      syncChangedRules(log, context, facts);
    });
  } while (continueToken !== undefined);

  for await (const living of livingObjects(context, info.kind, namespace)) {
    // A teardown can have recorded an object that was created after this list's moment.
    const isLater = (object: Row<'objects'>): boolean =>
      object.position > basis && compareVersions(object.resourceVersion, resourceVersion) === 'newer';
    const unlisted = living.filter((object) => !seen.has(uidAsListed(object.uid)) && !isLater(object));
    const missing = resourceVersion === '' ? await confirmedGone(cluster, info, unlisted, signal) : unlisted;
    if (missing.length === 0) continue;
    const failure = await context.verifyCluster();
    if (failure) return failure;
    await recordAbsences(context, missing, 'list', gapStart);
  }
  runtime.logger.debug({ kind: info.kind, namespace, objects: seen.size, resourceVersion }, 'Listed a kind.');
  return { type: 'listed', resourceVersion, startedAt };
}

/** A list with no version is not a consistent snapshot, so each missing object is confirmed with a GET. */
async function confirmedGone(
  cluster: Cluster,
  info: KindInfo,
  unlisted: readonly Row<'objects'>[],
  signal: AbortSignal,
): Promise<Row<'objects'>[]> {
  const gone: Row<'objects'>[] = [];
  for (const object of unlisted) {
    const reply = await cluster.get(info, object, signal);
    // The remaining objects stay as they are, and are checked after the next list.
    if (reply.type === 'failed') break;
    const found = reply.type === 'found' ? toObservationOfAny(info, reply.object, []) : null;
    if (reply.type === 'absent' || (found && found.facts.uid !== uidAsListed(object.uid))) gone.push(object);
  }
  return gone;
}
