import { instant } from '@sexton/model';
import { z } from 'zod';

/** docs/reference/log-format.md describes the file. Every later Sexton must read every version. */
export const EXPORT_FORMAT = 'sexton-export';
export const EXPORT_VERSION = 1;

export const exportHeader = z.object({
  format: z.literal(EXPORT_FORMAT),
  version: z.literal(EXPORT_VERSION),
  build: z.string(),
  exportedAt: instant,
  head: z.object({ position: z.int(), hash: z.string() }),
  /** The terms of the leaders that were alive. */
  terms: z.array(z.int()),
});
export type ExportHeader = z.infer<typeof exportHeader>;

export const partLine = z.object({ part: z.string() });

export const lastLine = z.object({
  sha256: z.string(),
  /** The first break that the export found in the log. Its absence proves nothing. */
  damage: z.string().optional(),
});
