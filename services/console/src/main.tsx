import { QueryClientProvider } from '@tanstack/react-query';
import { StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import { createBrowserRouter, RouterProvider } from 'react-router';
import { queryClient } from './api/use-answer.ts';
import { Crash, NoSuchPage } from './shell/dead-ends.tsx';
import { Shell } from './shell/shell.tsx';
import { Loading } from './widgets/answer.tsx';
import './styles/tokens.css';
import './styles/base.css';
import './styles/shell.css';
import './styles/widgets.css';

// The server has the same list of paths, so that it answers 404 to any other.
const router = createBrowserRouter([
  {
    Component: Shell,
    children: [
      {
        ErrorBoundary: Crash,
        HydrateFallback: Loading,
        children: [
          { index: true, lazy: { Component: async () => (await import('./overview/page.tsx')).Overview } },
          {
            path: 'deletions',
            lazy: { Component: async () => (await import('./deletions/page.tsx')).Deletions },
          },
          { path: 'why/*', lazy: { Component: async () => (await import('./why/page.tsx')).WhyPage } },
          {
            path: 'time-travel/*',
            lazy: { Component: async () => (await import('./time-travel/page.tsx')).TimeTravel },
          },
          {
            path: 'leftovers',
            lazy: { Component: async () => (await import('./leftovers/page.tsx')).Leftovers },
          },
          { path: 'changes', lazy: { Component: async () => (await import('./changes/page.tsx')).Changes } },
          { path: 'stuck', lazy: { Component: async () => (await import('./stuck/page.tsx')).Stuck } },
          { path: 'held', lazy: { Component: async () => (await import('./held/page.tsx')).Held } },
          { path: 'rules', lazy: { Component: async () => (await import('./rules/page.tsx')).Rules } },
          { path: '*', Component: NoSuchPage },
        ],
      },
    ],
  },
]);

createRoot(document.getElementById('root') as HTMLElement).render(
  <StrictMode>
    <QueryClientProvider client={queryClient}>
      <RouterProvider router={router} />
    </QueryClientProvider>
  </StrictMode>,
);
