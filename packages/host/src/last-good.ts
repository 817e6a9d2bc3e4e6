/** Reads now, and again at each call. While `read` fails, as when a file is being rewritten, the last value is kept. */
export function lastGood<T>(read: () => T): () => T {
  let latest = read();
  return () => {
    try {
      latest = read();
    } catch {}
    return latest;
  };
}
