import { clearScreenDown, cursorTo, moveCursor } from 'node:readline';
import { STAGES } from '@sexton/controllers';
import { describeObject } from '@sexton/model';
import { describeWait, isAwaited, type Progress, type Tracked } from '@sexton/teardown';
import { counted, firstOf, type Lines } from './output.ts';
import { printable } from './printable.ts';
import { canRedraw } from './progress-line.ts';

const MAX_NAMED = 5;
const REDRAW_MS = 100;
/** In a pipe, a wave is first described after this long, and then whenever that changes, but no more often. */
const REMIND_MS = 2000;

/** Shows what a teardown is waiting for: redrawn in place on a terminal, and as plain lines anywhere else. */
export class ProgressView {
  readonly #stream: NodeJS.WriteStream;
  #latest: Progress | undefined;
  #drawnAtMs = 0;
  #drawn: Lines = [];

  constructor(stream: NodeJS.WriteStream) {
    this.#stream = stream;
  }

  show(progress: Progress): void {
    const isNew = progress.wave !== this.#latest?.wave;
    if (isNew) this.finish();
    this.#latest = progress;
    if (isNew && !this.#isLive)
      this.#draw([
        `${titleOf(progress)}: deleting ${counted(progress.tracked.filter(({ isDependent }) => !isDependent).length, 'object')}.`,
      ]);
    else if (isNew || performance.now() - this.#drawnAtMs >= (this.#isLive ? REDRAW_MS : REMIND_MS))
      this.#draw([tallyOf(progress), ...obstaclesOf(progress.tracked)]);
  }

  /** Leaves one line for the wave that has ended. */
  finish(): void {
    if (this.#latest) this.#draw([tallyOf(this.#latest)]);
    [this.#latest, this.#drawn] = [undefined, []];
  }

  get #isLive(): boolean {
    return canRedraw(this.#stream);
  }

  #draw(given: Lines): void {
    const stream = this.#stream;
    // A line that wrapped could not be drawn over.
    const lines = given.map((line) =>
      printable(line).slice(0, this.#isLive ? (stream.columns || 80) - 1 : undefined),
    );
    if (lines.join('\n') === this.#drawn.join('\n')) return;
    if (this.#isLive) {
      moveCursor(stream, 0, -this.#drawn.length);
      cursorTo(stream, 0);
      clearScreenDown(stream);
    }
    stream.write(`${lines.join('\n')}\n`);
    [this.#drawn, this.#drawnAtMs] = [lines, performance.now()];
  }
}

function titleOf({ stage }: Progress): string {
  return `Stage ${stage + 1}, ${STAGES[stage]?.name}`;
}

function tallyOf(progress: Progress): string {
  const own = progress.tracked.filter(({ isDependent }) => !isDependent);
  const count = (wanted: Tracked['state']): number => own.filter(({ state }) => state === wanted).length;
  return `${titleOf(progress)}: ${count('gone')} of ${own.length} gone${count('going') > 0 ? `, ${count('going')} going` : ''}.`;
}

function obstaclesOf(tracked: readonly Tracked[]): Lines {
  const stuck = tracked.filter(
    (each) => isAwaited(each) && (each.problem || (each.state === 'going' && each.finalizers.length > 0)),
  );
  const describe = (each: Tracked): string =>
    `  ${describeObject(each.object)}: ${each.state === 'going' ? describeWait(each) : each.problem?.detail}`;
  return firstOf(stuck.map(describe), MAX_NAMED, (rest) => `  and ${rest} more`);
}
