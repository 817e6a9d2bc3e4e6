import { type Head, type Instant, instant } from '@sexton/model';
import { z } from 'zod';

/** A head that a process has seen. It is kept outside the store, so that it survives a rollback of the store. */
export interface SeenHead extends Head {
  readonly at: Instant;
  readonly timeline: string;
  /** When the store had last recorded a rollback. Once it records another, this head is ignored. */
  readonly rolledBackAt: Instant | null;
}

const encoded = z.tuple([
  z.union([instant, z.literal('')]),
  z.string().regex(/^\d{15}$/),
  instant,
  z.string(),
  z.string(),
]);

/** The text of a later head sorts after that of an earlier one. */
export function encodeSeenHead({ rolledBackAt, position, at, hash, timeline }: SeenHead): string {
  return [rolledBackAt ?? '', String(position).padStart(15, '0'), at, hash, timeline].join(' ');
}

export function decodeSeenHead(text: string | null): SeenHead | undefined {
  const { data } = encoded.safeParse(text?.split(' '));
  if (!data) return undefined;
  const [rolledBackAt, position, at, hash, timeline] = data;
  return { rolledBackAt: rolledBackAt || null, position: Number(position), at, hash, timeline };
}
