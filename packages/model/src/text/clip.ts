/** Shortens text that came from outside, such as a server's message, before it is recorded. */
export function clip(text: string, maxLength = 500): string {
  return text.length <= maxLength ? text : `${text.slice(0, maxLength - 1)}…`;
}

/** For a server's message, which quotes a value at any length and only then says what is wrong with it. */
export function clipMiddle(text: string, limit = 500): string {
  const half = Math.floor(limit / 2);
  return text.length <= limit ? text : `${text.slice(0, half)}…${text.slice(1 - half)}`;
}
