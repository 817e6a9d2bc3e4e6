import { type Expired, observe, observeDeletion, type Watch } from '@sexton/engine';
import { type Failure, type Observation, toObservationOfAny } from '@sexton/model';
import type { Scope } from './scopes.ts';
import type { WatcherContext } from './watcher-context.ts';

/** A commit takes several round trips, and none can start while events are being prepared. So it gets a turn this often. */
const EVENTS_PER_TURN = 16;

const MALFORMED: Failure = {
  type: 'failed',
  reason: 'malformed',
  message: 'An object in the watch has no name.',
};

/** Events that are ready to be recorded, and the cursor that follows them. */
export interface Batch {
  readonly type: 'batch';
  readonly changes: { readonly record: typeof observe; readonly observation: Observation }[];
  readonly resourceVersion: string;
}

/** Waits for events, and prepares all that have arrived. It records nothing, so its result can be dropped. */
export async function readBatch(
  watch: Watch,
  { info, redactedFields }: Scope,
  { runtime: { clock }, sealer }: WatcherContext,
): Promise<Batch | { readonly type: 'ended' } | Expired | Failure> {
  const arrived = await watch.next();
  if (arrived.type !== 'events') return arrived;
  const changes: Batch['changes'] = [];
  let resourceVersion: string | undefined;
  for (const event of arrived.events) {
    ({ resourceVersion } = event);
    if (event.type === 'bookmark') continue;
    const observation = toObservationOfAny(info, event.object, redactedFields);
    if (!observation) return MALFORMED;
    const record = event.type === 'deleted' ? observeDeletion : observe;
    changes.push({ record, observation: sealer ? await sealer(observation) : observation });
    if (changes.length % EVENTS_PER_TURN === 0) await clock.sleep(0);
  }
  return resourceVersion === undefined ? MALFORMED : { type: 'batch', changes, resourceVersion };
}
