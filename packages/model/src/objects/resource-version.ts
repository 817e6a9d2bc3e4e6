const NUMERIC = /^\d+$/;

/**
 * Orders two versions of one resource type. They can be 128 bits wide, and an extension server
 * may use text that has no order at all.
 */
export function compareVersions(candidate: string, known: string): 'older' | 'same' | 'newer' | 'unordered' {
  if (candidate === known) return 'same';
  if (!NUMERIC.test(candidate) || !NUMERIC.test(known)) return 'unordered';
  return BigInt(candidate) > BigInt(known) ? 'newer' : 'older';
}
