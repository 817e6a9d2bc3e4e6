import { type ReactNode, useLayoutEffect, useRef } from 'react';
import { Link, NavLink, Outlet, useLocation } from 'react-router';
import { useRenewal } from '../api/renewal.ts';
import { useSession } from '../api/session.ts';
import { useStatus } from '../api/use-status.ts';
import { Answer } from '../widgets/answer.tsx';
import { countOpen } from '../widgets/counts.ts';
import { useScrollMemory } from '../widgets/use-scroll-memory.ts';
import { formatCount } from '../widgets/words.ts';
import { Account } from './account.tsx';
import { Banners, Connection } from './connection.tsx';
import logo from './logo.svg';
import { Outcomes } from './outcomes.tsx';
import { SignIn } from './sign-in.tsx';
import { ThemeSwitch } from './theme-switch.tsx';

const PAGES = [
  ['/overview', 'Overview'],
  ['/leftovers', 'Leftovers'],
  ['/deletions', 'Deletions'],
  ['/why', 'Why'],
  ['/time-travel', 'Time travel'],
  ['/changes', 'Changes'],
  ['/stuck', 'Stuck'],
  ['/held', 'Held'],
  ['/rules', 'Rules'],
] as const;

// The browser would restore it before the page has its answers, and so its height.
history.scrollRestoration = 'manual';
const documentScroller = (): HTMLElement => document.documentElement;

export function Shell(): ReactNode {
  return useSession().signIn === 'open' ? <SignedIn /> : <SignIn />;
}

function SignedIn(): ReactNode {
  const { answer, status, isStale } = useStatus();
  // Until the first answer, it is not known whether the stream needs a token.
  useRenewal(status !== undefined || answer.isError);
  const held = status ? countOpen(status, 'held') : 0;
  const main = useRef<HTMLElement>(null);
  const { pathname } = useLocation();
  const shown = useRef(pathname);
  useScrollMemory('page', documentScroller);
  useLayoutEffect(() => {
    // The link that was followed is gone, and the keyboard's place with it.
    if (shown.current === pathname) return;
    const isFirstPage = shown.current === '/';
    shown.current = pathname;
    if (isFirstPage) return;
    main.current?.focus({ preventScroll: true });
    scrollTo(0, 0);
  }, [pathname]);

  return (
    <>
      <header className="top">
        <button type="button" className="skip" onClick={() => main.current?.focus()}>
          Skip to the content
        </button>
        <div className="bar">
          <Link to="/" className="brand">
            <img src={logo} alt="" width={22} height={22} />
            Sexton
          </Link>
          <nav aria-label="Pages">
            {PAGES.map(([to, label]) => (
              <NavLink key={to} to={to}>
                {label}
                {to === '/held' && held > 0 && <span className="tally">{formatCount(held)}</span>}
              </NavLink>
            ))}
          </nav>
          <div className="tools">
            <Connection />
            <ThemeSwitch />
            <Account />
          </div>
        </div>
        <Banners />
      </header>
      <main ref={main} tabIndex={-1} data-stale={isStale || undefined}>
        {status ? <Outlet /> : <Answer to={answer}>{() => null}</Answer>}
      </main>
      <Outcomes />
    </>
  );
}
