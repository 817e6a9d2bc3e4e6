import { memoizedFor } from '@sexton/model';
import type { View } from '@sexton/state';
import type { StoreReader } from '../ports/store.ts';
import { Batcher } from '../runtime/batcher.ts';

const MAX_SHARING = 500;

type Evaluation<T = unknown> = (view: View, position: number) => T;

const batcherOf = memoizedFor(
  (store: Pick<StoreReader, 'read'>) =>
    new Batcher<Evaluation, unknown>(MAX_SHARING, (evaluations) =>
      store.read((snapshot) =>
        snapshot.evaluate((view) =>
          evaluations.map((each) => ({ status: 'fulfilled', value: each(view, snapshot.head.position) })),
        ),
      ),
    ),
);

/** Runs a pure function on a snapshot that is taken after this call. Calls that wait together share one. */
export function evaluateAtHead<T>(store: Pick<StoreReader, 'read'>, evaluation: Evaluation<T>): Promise<T> {
  return batcherOf(store).submit(evaluation) as Promise<T>;
}
