/** Shortens text that came from outside, such as a server's message, before it is recorded. */
export function clip(text: string, maxLength = 500): string {
  return text.length <= maxLength ? text : `${text.slice(0, maxLength - 1)}…`;
}
