import type { Gap } from '@sexton/queries';

export type MergedGap = Pick<Gap, 'from' | 'to' | 'message'>;

const MAX_SHOWN = 3;

/** One outage leaves a gap for each kind. Those that overlap are drawn as one. They come in order. */
export function mergeGaps(gaps: readonly Gap[]): MergedGap[] {
  const merged: { from: string; to: string; messages: Set<string> }[] = [];
  for (const { from, to, message } of gaps) {
    const last = merged.at(-1);
    if (last && from <= last.to) {
      if (to > last.to) last.to = to;
      last.messages.add(message);
    } else merged.push({ from, to, messages: new Set([message]) });
  }
  return merged.map(({ from, to, messages }) => ({
    from,
    to,
    message:
      [...messages].slice(0, MAX_SHOWN).join(' ') +
      (messages.size > MAX_SHOWN ? ` And ${messages.size - MAX_SHOWN} more.` : ''),
  }));
}
