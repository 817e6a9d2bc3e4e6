import type { Failure, Identity, Kind, KindInfo } from '@sexton/model';
import { kindNamed, type View } from '@sexton/state';
import type { Appender } from '../ports/store.ts';
import { type ReadPorts, readLive, recordReread } from '../reads/live-read.ts';

/** How the executor finds out about a target. A command brings its own, as no watcher need be running. */
export interface TargetReader<Subject = unknown> {
  kindOf(view: View, kind: Kind): KindInfo | undefined;
  /**
   * Reads a target that was not as the decision had it. The function that it returns runs under the log's
   * lock: it records what was read, and gives the subject to decide on. A controller that only creates needs none.
   */
  reread?(subject: Subject, target: Identity, signal: AbortSignal): Promise<Reread<Subject> | Failure>;
}

export type Reread<Subject = unknown> = (log: Appender) => Subject;

/** For a store that a watcher keeps up to date. */
export function watchedReader(ports: ReadPorts): TargetReader {
  return {
    kindOf: kindNamed,
    async reread(subject, target, signal) {
      const read = await readLive(ports, target, signal, { isUrgent: true });
      return (log) => {
        if (read) recordReread(log, target, read);
        return subject;
      };
    },
  };
}
