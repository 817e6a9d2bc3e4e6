import { type ComponentType, lazy, type ReactNode, Suspense } from 'react';
import { delay } from '../api/delay.ts';
import { ROOT } from '../api/root.ts';
import { useStatus } from '../api/use-status.ts';
import { Loading } from '../widgets/answer.tsx';

const RETRY_MS = 1000;
const TIMEOUT_MS = 10_000;

/** A page whose code is fetched when it is first opened. */
export function lazyPage(load: () => Promise<ComponentType>): () => ReactNode {
  const Page = lazy(async () => {
    // A browser remembers that a module failed to load, and would never try again.
    while (!(await isServing())) await delay(RETRY_MS);
    return { default: await load() };
  });
  return () => (
    <Suspense fallback={<Waiting />}>
      <Page />
    </Suspense>
  );
}

function isServing(): Promise<boolean> {
  return fetch(new URL('healthz', ROOT), { signal: AbortSignal.timeout(TIMEOUT_MS) }).then(
    ({ status }) => status < 500,
    () => false,
  );
}

function Waiting(): ReactNode {
  return (
    <Loading>{useStatus().isStale ? 'This page will open when Sexton answers again.' : 'Opening…'}</Loading>
  );
}
