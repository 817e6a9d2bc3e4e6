import type { Appender } from '@sexton/engine';
import { type DeleteRequest, requestId } from '@sexton/model';
import { rowOf } from '@sexton/state';
import { z } from 'zod';

/** The most requests in one call, as they all go into one commit. */
export const MAX_INGESTED = 1000;

export const ingestion = z.object({ recorded: z.int(), duplicates: z.int() });
export type Ingestion = z.infer<typeof ingestion>;

/** Records the requests that the log does not have yet. */
export function ingest(log: Appender, requests: readonly DeleteRequest[]): Ingestion {
  let recorded = 0;
  for (const request of requests) {
    if (rowOf(log.view, 'audits', requestId(request))) continue;
    log.add({ type: 'audit', ...request });
    recorded += 1;
  }
  return { recorded, duplicates: requests.length - recorded };
}
