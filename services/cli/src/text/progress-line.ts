import { clearLine, cursorTo } from 'node:readline';
import type { OnProgress } from '@sexton/engine';

/** Work that finishes sooner than this shows no progress line. */
const FIRST_DRAW_MS = 500;
const REDRAW_MS = 100;
/** An estimate based on less time than this is too unsteady to show. */
const ESTIMATE_AFTER_MS = 2000;

type Terminal = NodeJS.WritableStream & { readonly isTTY?: boolean; readonly columns?: number };

export function canRedraw(stream: Terminal): boolean {
  return stream.isTTY === true && process.env.TERM !== 'dumb';
}

/** A one-line progress display. It is drawn only on a terminal, and is erased afterwards. */
export class ProgressLine {
  readonly #stream: Terminal;
  readonly #nowMs: () => number;
  #start: { readonly activity: string; readonly done: number; readonly atMs: number } | undefined;
  #dueAtMs: number;
  #isDrawn = false;

  constructor(stream: Terminal, nowMs: () => number) {
    this.#stream = stream;
    this.#nowMs = nowMs;
    this.#dueAtMs = nowMs() + FIRST_DRAW_MS;
  }

  readonly show: OnProgress = (activity, done, total) => {
    const nowMs = this.#nowMs();
    if (this.#start?.activity !== activity) this.#start = { activity, done, atMs: nowMs };
    const [gained, spentMs] = [done - this.#start.done, nowMs - this.#start.atMs];
    const left =
      spentMs >= ESTIMATE_AFTER_MS && gained > 0 && done < total
        ? `, about ${formatRoughDuration(((total - done) * spentMs) / gained)} left`
        : '';
    this.say(`${activity}: ${Math.floor((100 * Math.max(0, done)) / Math.max(1, total))}%${left}`);
  };

  /** Shows some text, for work whose total is not known. */
  say(text: string): void {
    if (!canRedraw(this.#stream) || this.#nowMs() < this.#dueAtMs) return;
    this.clear();
    // A line that wrapped could not be drawn over.
    this.#stream.write(text.slice(0, (this.#stream.columns || 80) - 1));
    [this.#isDrawn, this.#dueAtMs] = [true, this.#nowMs() + REDRAW_MS];
  }

  /** Shows the elapsed time, for work that reports no progress. */
  async during<T>(activity: string, work: Promise<T>): Promise<T> {
    const startedMs = this.#nowMs();
    const timer = setInterval(
      () => this.say(`${activity}: ${formatRoughDuration(this.#nowMs() - startedMs)} so far`),
      1000,
    );
    return work.finally(() => clearInterval(timer));
  }

  clear(): void {
    if (!this.#isDrawn) return;
    cursorTo(this.#stream, 0);
    clearLine(this.#stream, 0);
    this.#isDrawn = false;
  }
}

/** The shared progress line. Clear it before writing anything else to the terminal. */
export const progressLine = new ProgressLine(process.stderr, () => performance.now());

function formatRoughDuration(ms: number): string {
  return ms < 90_000 ? `${Math.max(1, Math.round(ms / 1000))}s` : `${Math.round(ms / 60_000)}m`;
}
