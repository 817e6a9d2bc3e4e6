import { useSyncExternalStore } from 'react';

export interface Session {
  /** It is kept here alone, so a reload forgets it. */
  readonly token: string | null;
  /** `asked` once the API wants a token, and `rejected` once it has turned one down. */
  readonly signIn: 'open' | 'asked' | 'rejected';
}

let session: Session = { token: null, signIn: 'open' };
const listeners = new Set<() => void>();

export function currentSession(): Session {
  return session;
}

export function setSession(next: Session): void {
  session = next;
  for (const listener of listeners) listener();
}

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

export function useSession(): Session {
  return useSyncExternalStore(subscribe, currentSession);
}
