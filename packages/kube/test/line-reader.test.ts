import { Readable } from 'node:stream';
import { setImmediate as tick } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { LineReader } from '../src/line-reader.ts';

async function readAll(chunks) {
  const reader = new LineReader(Readable.from(chunks));
  const lines = [];
  for (;;) {
    const taken = await reader.take(2, 60_000);
    if (typeof taken === 'string') return { lines, end: taken };
    lines.push(...taken.map(String));
  }
}

test('lines come out whole wherever the chunks are cut, even within a character', async () => {
  const lines = ['{"a":"é😀"}', '', 'x'.repeat(40)];
  const bytes = Buffer.from(`${lines.join('\n')}\n`);
  await fc.assert(
    fc.asyncProperty(fc.uniqueArray(fc.integer({ min: 1, max: bytes.length - 1 })), async (cuts) => {
      const starts = [0, ...cuts.sort((a, b) => a - b)];
      expect(await readAll(starts.map((start, index) => bytes.subarray(start, starts[index + 1])))).toEqual({
        lines,
        end: 'ended',
      });
    }),
    { seed: 1 },
  );
});

test('half a line is a cut, not a line', async () => {
  expect(await readAll([Buffer.from('whole\nhal')])).toEqual({ lines: ['whole'], end: 'cut' });
});

test('it stops reading while nobody takes the lines', async () => {
  const line = Buffer.from(`${'x'.repeat(99_999)}\n`);
  let offeredBytes = 0;
  const source = new Readable({
    read() {
      offeredBytes += line.length;
      this.push(offeredBytes < 50e6 ? line : null);
    },
  });
  const reader = new LineReader(source);
  while (source.readableFlowing && !source.readableEnded) await tick();
  expect(offeredBytes).toBeLessThan(3e6);
  expect(await reader.take(1, 1000)).toHaveLength(1);
});
