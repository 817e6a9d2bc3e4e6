import { type Head, type Instant, instant } from '@sexton/model';
import { z } from 'zod';

/** A head that was once the store's. It is kept outside the store, so that it does not go back with it. */
export interface SeenHead extends Head {
  readonly at: Instant;
  readonly timeline: string;
  /** When the store had last recorded a rollback. The next one makes this sighting void. */
  readonly rolledBackAt: Instant | null;
}

const encoded = z.tuple([
  z.union([instant, z.literal('')]),
  z.string().regex(/^\d{15}$/),
  instant,
  z.string(),
  z.string(),
]);

/** As text, a later sighting sorts after an earlier one. */
export function encodeSeenHead({ rolledBackAt, position, at, hash, timeline }: SeenHead): string {
  return [rolledBackAt ?? '', String(position).padStart(15, '0'), at, hash, timeline].join(' ');
}

export function decodeSeenHead(text: string | null): SeenHead | undefined {
  const { data } = encoded.safeParse(text?.split(' '));
  if (!data) return undefined;
  const [rolledBackAt, position, at, hash, timeline] = data;
  return { rolledBackAt: rolledBackAt || null, position: Number(position), at, hash, timeline };
}
