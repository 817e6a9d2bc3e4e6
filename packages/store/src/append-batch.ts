import type { Appender, Cursor } from '@sexton/engine';
import { type Entry, type Instant, type LogRecord, logEntry, type Writer } from '@sexton/model';
import { fold, type Overlay } from '@sexton/state';

export type Work<T = unknown> = (log: Appender) => T;

/** The records and cursors of one commit, folded into an overlay while the commit is being prepared. */
export class AppendBatch implements Appender {
  readonly records: LogRecord[] = [];
  readonly cursors: Cursor[] = [];
  readonly view: Overlay;
  readonly now: Instant;
  readonly #headPosition: number;
  readonly #writer: Writer;

  constructor(view: Overlay, headPosition: number, writer: Writer, now: Instant) {
    this.view = view;
    this.now = now;
    this.#headPosition = headPosition;
    this.#writer = writer;
  }

  get position(): number {
    return this.#headPosition + this.records.length;
  }

  add(entry: Entry, body?: string): number {
    const position = this.position + 1;
    // Folding the validated form is what makes a later rebuild come out the same.
    const { build, process } = this.#writer;
    const record = {
      build,
      process,
      position,
      at: this.now,
      entry: logEntry.parse(entry),
      body: body ?? null,
    };
    this.records.push(record);
    fold(this.view, record);
    return position;
  }

  setCursor(cursor: Cursor): void {
    this.cursors.push(cursor);
  }

  /** Runs one caller's work. If it throws, its changes are undone, and those of other callers stay. */
  run<T>(work: Work<T>): PromiseSettledResult<T> {
    const [records, cursors] = [this.records.length, this.cursors.length];
    const rollBack = this.view.savepoint();
    try {
      return { status: 'fulfilled', value: work(this) };
    } catch (reason) {
      rollBack();
      this.records.length = records;
      this.cursors.length = cursors;
      return { status: 'rejected', reason };
    }
  }
}
