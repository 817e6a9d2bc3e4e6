import { useStatus } from '../api/use-status.ts';

/** The present by Sexton's clock. In an exported file, that is the time of the export. */
export function useNow(): string {
  return useStatus().status?.at ?? new Date().toISOString();
}
