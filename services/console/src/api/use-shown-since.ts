import { useSyncExternalStore } from 'react';

let shownMs = 0;
document.addEventListener('visibilitychange', () => {
  shownMs = Date.now();
});

function subscribe(listener: () => void): () => void {
  document.addEventListener('visibilitychange', listener);
  return () => document.removeEventListener('visibilitychange', listener);
}

/** When the tab last came back into sight, or 0 if it never left. It is null while the tab is hidden. */
export function useShownSince(): number | null {
  return useSyncExternalStore(subscribe, () => (document.hidden ? null : shownMs));
}
