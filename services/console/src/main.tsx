import { QueryClientProvider } from '@tanstack/react-query';
import { StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import { createBrowserRouter, RouterProvider } from 'react-router';
import { ROOT } from './api/root.ts';
import { queryClient } from './api/use-answer.ts';
import { Crash, NoSuchPage } from './shell/dead-ends.tsx';
import { FirstPage } from './shell/first-page.tsx';
import { lazyPage } from './shell/lazy-page.tsx';
import { Shell } from './shell/shell.tsx';
import './styles/tokens.css';
import './styles/base.css';
import './styles/shell.css';
import './styles/widgets.css';

// The server has the same list of paths, so that it answers 404 to any other.
const PAGES = {
  overview: async () => (await import('./overview/page.tsx')).Overview,
  leftovers: async () => (await import('./leftovers/page.tsx')).Leftovers,
  deletions: async () => (await import('./deletions/page.tsx')).Deletions,
  'why/*': async () => (await import('./why/page.tsx')).WhyPage,
  'time-travel/*': async () => (await import('./time-travel/page.tsx')).TimeTravel,
  changes: async () => (await import('./changes/page.tsx')).Changes,
  stuck: async () => (await import('./stuck/page.tsx')).Stuck,
  held: async () => (await import('./held/page.tsx')).Held,
  rules: async () => (await import('./rules/page.tsx')).Rules,
};

const children = [
  { index: true, Component: FirstPage },
  ...Object.entries(PAGES).map(([path, load]) => ({ path, Component: lazyPage(load) })),
  { path: '*', Component: NoSuchPage },
];
const router = createBrowserRouter([{ Component: Shell, children: [{ ErrorBoundary: Crash, children }] }], {
  basename: ROOT.pathname,
});

createRoot(document.getElementById('root') as HTMLElement).render(
  <StrictMode>
    <QueryClientProvider client={queryClient}>
      <RouterProvider router={router} />
    </QueryClientProvider>
  </StrictMode>,
);
