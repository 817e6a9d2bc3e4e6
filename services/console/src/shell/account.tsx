import { LogOut } from 'lucide-react';
import type { ReactNode } from 'react';
import { setSession } from '../api/session.ts';
import { useStatus } from '../api/use-status.ts';
import { forgetDrafts } from '../rules/drafts.ts';

/** Who is signed in, where the API takes a token. */
export function Account(): ReactNode {
  const username = useStatus().status?.caller?.username;
  if (username === undefined) return null;
  const signOut = (): void => {
    forgetDrafts();
    setSession({ token: null, signIn: 'asked' });
  };
  return (
    <>
      <bdi className="account" title={`Signed in as ${username}`}>
        <span className="spoken">Signed in as </span>
        {username.replace(/^system:serviceaccount:/, '')}
      </bdi>
      <button type="button" className="icon" aria-label="Sign out" title="Sign out" onClick={signOut}>
        <LogOut />
      </button>
    </>
  );
}
