import { createHash } from 'node:crypto';

/** Short enough to tell texts apart, but too short to prove that one is unaltered. */
export function digestOf(text: string): string {
  return createHash('sha256').update(text).digest('hex').slice(0, 24);
}
