import { LogOut } from 'lucide-react';
import { type ReactNode, useEffect, useRef } from 'react';
import { Link, NavLink, Outlet, useLocation } from 'react-router';
import { setSession, useSession } from '../api/session.ts';
import { useStatus } from '../api/use-status.ts';
import { Answer } from '../widgets/answer.tsx';
import { countIn } from '../widgets/counts.ts';
import { formatCount } from '../widgets/words.ts';
import { Banners, Connection } from './connection.tsx';
import logo from './logo.svg';
import { SignIn } from './sign-in.tsx';
import { ThemeSwitch } from './theme-switch.tsx';

const PAGES = [
  ['/', 'Overview'],
  ['/leftovers', 'Leftovers'],
  ['/deletions', 'Deletions'],
  ['/why', 'Why'],
  ['/time-travel', 'Time travel'],
  ['/changes', 'Changes'],
  ['/stuck', 'Stuck'],
  ['/held', 'Held'],
  ['/rules', 'Rules'],
] as const;

export function Shell(): ReactNode {
  return useSession().signIn === 'open' ? <SignedIn /> : <SignIn />;
}

function SignedIn(): ReactNode {
  const { answer, status, isStale } = useStatus();
  const { token } = useSession();
  const held = countIn(status?.open ?? [], ({ state }) => state === 'held');
  const main = useRef<HTMLElement>(null);
  const { pathname } = useLocation();
  const shown = useRef(pathname);
  useEffect(() => {
    // The link that was followed is gone, and the keyboard's place with it.
    if (shown.current === pathname) return;
    shown.current = pathname;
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
              <NavLink key={to} to={to} end={to === '/'}>
                {label}
                {to === '/held' && held > 0 && <span className="tally">{formatCount(held)}</span>}
              </NavLink>
            ))}
          </nav>
          <div className="tools">
            <Connection />
            <ThemeSwitch />
            {token !== null && (
              <button
                type="button"
                className="icon"
                aria-label="Sign out"
                title="Sign out"
                onClick={() => setSession({ token: null, signIn: 'asked' })}
              >
                <LogOut />
              </button>
            )}
          </div>
        </div>
        <Banners />
      </header>
      <main ref={main} tabIndex={-1} data-stale={isStale || undefined}>
        {status ? <Outlet /> : <Answer to={answer}>{() => null}</Answer>}
      </main>
    </>
  );
}
