import { elapsedMs, type Instant, type LogRecord, MAX_HEARTBEAT_AGE_MS } from '@sexton/core';
import type { BacktestReport } from './report.ts';

type Gap = BacktestReport['gaps'][number];

/** A first list, or a reconnect, that is over within this hides nothing worth telling. */
const BLIP_MS = 5000;

/** Finds the stretches in which the log was not following the cluster. */
export class Gaps {
  readonly #closed: Gap[] = [];
  readonly #open = new Map<string, Omit<Gap, 'to'>>();
  #heardAt: Instant | undefined;

  take({ entry, at }: LogRecord): void {
    if ('role' in entry && entry.role === 'watcher') {
      const isBack =
        entry.type === 'leader-elected' ||
        (entry.type === 'heartbeat' && elapsedMs(this.#heardAt ?? at, at) > MAX_HEARTBEAT_AGE_MS);
      if (isBack && this.#heardAt)
        this.#closed.push({
          code: 'not-recording',
          kind: null,
          from: this.#heardAt,
          to: at,
          message: 'Nothing was recording.',
        });
      if (entry.type !== 'leader-lost') this.#heardAt = at;
    }
    if (entry.type === 'epoch-started')
      this.#closed.push({
        code: 'restored',
        kind: null,
        from: at,
        to: at,
        message: 'The cluster was restored to an earlier time.',
      });
    if (entry.type !== 'coverage') return;
    const [key, { kind, state }] = [`${entry.kind}/${entry.namespace}`, entry];
    const open = this.#open.get(key);
    if (state === 'live' || state === 'removed') {
      if (open) this.#closed.push({ ...open, to: at });
      this.#open.delete(key);
    } else if (state !== 'syncing') {
      this.#open.set(key, {
        code: state,
        kind,
        from: open?.from ?? at,
        message: state === 'blind' ? `Sexton could not see ${kind}.` : `${kind} was not watched.`,
      });
    }
  }

  /** Those that touch a stretch of time, and one of some kinds. */
  within(from: Instant, to: Instant, kinds: ReadonlySet<string>): Gap[] {
    return [...this.#closed, ...[...this.#open.values()].map((gap) => ({ ...gap, to }))]
      .filter(
        (gap) =>
          gap.to >= from &&
          (gap.kind === null || kinds.has(gap.kind)) &&
          (gap.code === 'restored' || elapsedMs(gap.from, gap.to) > BLIP_MS),
      )
      .sort((a, b) => (a.from < b.from ? -1 : 1));
  }
}
