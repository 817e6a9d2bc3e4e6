import { recordsOfType, type Snapshot } from '@sexton/engine';
import { groupBy, type Instant, type Kind, type ObjectName, type RecordOf } from '@sexton/model';
import type { Row } from '@sexton/state';
import { z } from 'zod';
import { departureOf, type Moment } from './departure.ts';

const MAX_GAPS = 1000;
/** A watcher that starts records two of these for each kind and namespace. */
const MAX_COVERAGE_RECORDS = 5000;

/** For something that Sexton learnt of late: the times between which it happened. The start is null if it is unknown. */
export const between = z.object({ from: z.string().nullable(), to: z.string() });
export type Between = z.infer<typeof between>;

type Scope = Pick<ObjectName, 'kind' | 'namespace'>;
type CoverageByKind = ReadonlyMap<Kind, readonly RecordOf<'coverage'>[]>;

/**
 * Finds what Sexton learnt of late. A list shows only that an object is missing. A watch that resumes is sent the
 * events that it missed, and they carry no time. Either way, a record's time is not when the thing happened.
 */
export class LateRecords {
  readonly #snapshot: Snapshot;
  readonly #gapsByKind = new Map<Kind | null, Promise<Row<'gaps'>[]>>();
  readonly #coverageByStart = new Map<number, Promise<CoverageByKind>>();
  #coverage: Promise<Row<'coverage'>[]> | undefined;

  constructor(snapshot: Snapshot) {
    this.#snapshot = snapshot;
  }

  /** Null if the record was made as the thing happened. */
  async between(scope: Scope, moment: Moment): Promise<Between | null> {
    const { from, to } = moment;
    if (from !== to) return { from, to };
    const starts = [await this.#stoppedSince(scope, moment), await this.#blindSince(scope, moment)];
    const [start] = starts.filter((each) => each !== undefined).sort();
    return start ? { from: start, to } : null;
  }

  /** When a deletion came to its present state, if that was not at its `at`. */
  async ofDeletion(deletion: Row<'deletions'> | undefined): Promise<Between | null> {
    const [object] = deletion ? await this.#snapshot.select('objects', { where: { uid: deletion.uid } }) : [];
    const seenAt = object?.gonePosition ?? object?.leavingPosition;
    // If the reply to Sexton's own request came first, that has the time.
    if (!deletion || !object || !seenAt || deletion.position < seenAt) return null;
    const departure = await departureOf(this.#snapshot, object);
    const moment = departure?.end ?? departure?.start;
    const found = moment && (await this.between(object, moment));
    return found ? { from: found.from, to: object.goneAt ?? found.to } : null;
  }

  /** When recording stopped, if a watcher had started since and had yet to catch up on this kind. */
  async #stoppedSince({ kind, namespace }: Scope, { position }: Moment): Promise<Instant | undefined> {
    const gaps = await this.#gapsOf(null);
    let since: Instant | undefined;
    for (const [index, gap] of gaps.entries()) {
      if (gap.position > position) continue;
      const coverage = await this.#coverageAfter(gap, gaps[index - 1]);
      const states = (coverage.get(kind) ?? [])
        .filter((record) => record.position < position && ['', namespace].includes(record.entry.namespace))
        .map(({ entry }) => entry.state);
      if (states.length === 0 || states.includes('live')) break;
      // The watcher before this one may not have caught up either.
      since = gap.since;
    }
    return since;
  }

  /** A kind's gap ends only when its watch has caught up. */
  async #blindSince({ kind, namespace }: Scope, { position, to }: Moment): Promise<Instant | undefined> {
    const closed = (await this.#gapsOf(kind)).findLast((gap) => gap.since < to && position < gap.position);
    this.#coverage ??= this.#snapshot.select('coverage');
    const open = (await this.#coverage).find(
      (row) => row.kind === kind && ['', namespace].includes(row.namespace) && row.lost && row.lost.at < to,
    );
    return closed?.since ?? open?.lost?.at;
  }

  /** The latest first. With no kind, those in which nothing was recording. */
  #gapsOf(kind: Kind | null): Promise<Row<'gaps'>[]> {
    const where = kind === null ? { code: 'not-recording' } : { kind };
    const gaps =
      this.#gapsByKind.get(kind) ??
      this.#snapshot.select('gaps', { where, orderBy: 'position', descending: true, limit: MAX_GAPS });
    this.#gapsByKind.set(kind, gaps);
    return gaps;
  }

  #coverageAfter({ position: after }: Row<'gaps'>, next: Row<'gaps'> | undefined): Promise<CoverageByKind> {
    const query = {
      after,
      upTo: next?.position ?? this.#snapshot.head.position,
      limit: MAX_COVERAGE_RECORDS,
    };
    const records =
      this.#coverageByStart.get(after) ??
      recordsOfType(this.#snapshot, 'coverage', query).then((found) =>
        groupBy(found, ({ entry }) => entry.kind),
      );
    this.#coverageByStart.set(after, records);
    return records;
  }
}
