import { createHash } from 'node:crypto';

/** Tells texts apart. It is too short to vouch for one. */
export function digestOf(text: string): string {
  return createHash('sha256').update(text).digest('hex').slice(0, 24);
}
