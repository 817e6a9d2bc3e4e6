/** Quotes a value for a POSIX shell, if it needs that. */
export function shellWord(value: string): string {
  return /^[\w./:=-]+$/.test(value) ? value : `'${value.replaceAll("'", "'\\''")}'`;
}
