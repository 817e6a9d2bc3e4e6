import { describePause } from '@sexton/model';
import { rowOf, type View, WHOLE } from '@sexton/state';

/** Null if an attempt may be made. Replay asks the same. */
export function obstacleToRestore(view: View, uid: string): string | null {
  const [pause, object] = [rowOf(view, 'pauses', WHOLE), rowOf(view, 'objects', uid)];
  if (pause)
    return `${describePause(pause)} Run "sexton resume", or pipe the manifest to "kubectl create -f -".`;
  return object?.goneAt || object?.terminating ? null : 'The log does not show it as deleted.';
}
