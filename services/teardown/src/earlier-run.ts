import { liveObjectOf } from '@sexton/controllers';
import { recordAt, type StoreReader } from '@sexton/engine';
import { addressOf, elapsedMs, type Identity, type Instant, type PlanInput } from '@sexton/model';
import type { Row } from '@sexton/state';

/** After this, the same command means what exists now, and not what an interrupted run had found. */
const RESUME_WITHIN_MS = 86_400_000;

export interface EarlierRun {
  /** The run that this one carries on, if that was interrupted or killed. Its uids stay pinned. */
  readonly resumes: Pick<Row<'teardowns'>, 'position' | 'at' | 'by'> | null;
  readonly pins?: ReadonlyMap<string, string>;
  /** By the address of their owner, which may be gone: the dependents that it had yet to see go, however it stopped. */
  readonly awaited: ReadonlyMap<string, readonly Identity[]>;
  /** The installations that it took the input for. Too little of them may be left to tell again. */
  readonly installations: readonly string[];
}

/** What the last teardown of the same input has left to this one. */
export async function earlierRun(
  store: StoreReader | null,
  inputDigest: string,
  now: Instant,
): Promise<EarlierRun> {
  const query = { where: { inputDigest }, orderBy: 'position', descending: true, limit: 1 } as const;
  const [last] = (await store?.read((snapshot) => snapshot.select('teardowns', query))) ?? [];
  const entry = store && (await recordAt(store, last?.position, 'teardown'))?.entry;
  if (!last || !entry) return { resumes: null, awaited: new Map(), installations: [] };

  const { position, at, by, endedAs } = last;
  const { installations } = entry.survey;
  const awaited = new Map(
    (endedAs === 'done' ? [] : entry.plan.steps).map((step) => [addressOf(step), step.awaits]),
  );
  const isUnfinished =
    (endedAs === null || endedAs === 'interrupted') && elapsedMs(at, now) < RESUME_WITHIN_MS;
  return isUnfinished
    ? { resumes: { position, at, by }, pins: pinsOf(entry.survey), awaited, installations }
    : { resumes: null, awaited, installations };
}

export function pinsOf({ wanted }: PlanInput): Map<string, string> {
  return new Map(wanted.map((each) => [each.key, each.pinned ?? liveObjectOf(each)?.uid ?? '']));
}
