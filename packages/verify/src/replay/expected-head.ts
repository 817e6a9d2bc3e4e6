import type { RecordSource } from '@sexton/engine';
import { type Head, Problem } from '@sexton/model';
import type { Mismatch } from './report.ts';

export function parseHead(text: string): Head {
  const [, position, hash] = /^#?(\d{1,15}):([\da-f]{64})$/.exec(text.trim().toLowerCase()) ?? [];
  if (hash && Number(position) > 0) return { position: Number(position), hash };
  throw new Problem(
    'input',
    'The expected head must be POSITION:HASH, with all 64 digits of the hash, as "sexton status" prints it.',
  );
}

/** The chain vouches only for itself. A head that was kept elsewhere shows whether this is the same chain, and all of it. */
export async function checkExpectedHead(
  source: RecordSource,
  { position, hash }: Head,
  cut: Head,
  head: Head,
): Promise<Mismatch | null> {
  const fault = (message: string): Mismatch => ({ type: 'unexpected-head', position, message });
  if (position > head.position)
    return fault(`The log ends at record ${head.position}, so it has been cut short or replaced.`);
  if (position < cut.position)
    return fault(
      `Record ${position} is pruned, so it vouches for nothing. Give a head from record ${cut.position} on.`,
    );
  const [found] =
    position === cut.position ? [cut] : await source.records({ positions: [position], limit: 1 });
  return found?.hash === hash
    ? null
    : fault(`Record ${position} has another hash, so the log has been rewritten or replaced.`);
}
