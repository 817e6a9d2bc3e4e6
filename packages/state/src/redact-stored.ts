import { isJsonObject, type Json, type Kind, pathsFor, redact } from '@sexton/model';
import type { Row } from './tables/tables.ts';

/**
 * Redacts a body from the log as it would be redacted now, in place, and returns the pointers of what it changed.
 * An older release, or one without today's --redact, may have stored more, and what is stored can never change.
 */
export function redactStored(
  body: Json | undefined,
  kind: Kind,
  cluster: Row<'cluster'> | undefined,
): string[] {
  return isJsonObject(body) ? redact(body, pathsFor(kind, cluster?.redactedFields ?? [])) : [];
}
