import { type ReactNode, useEffect } from 'react';
import { setSession, useSession } from '../api/session.ts';
import { queryClient } from '../api/use-answer.ts';
import { Note } from '../widgets/notes.tsx';
import { submitted } from '../widgets/submitted.ts';
import logo from './logo.svg';

export function SignIn(): ReactNode {
  const { signIn } = useSession();
  // Whoever comes next must not see what the last token could.
  useEffect(() => queryClient.clear(), []);
  return (
    <main className="sign-in">
      <title>Sign in · Sexton</title>
      <form
        className="card"
        onSubmit={(event) => setSession({ token: submitted(event).token ?? '', signIn: 'open' })}
      >
        <img src={logo} alt="" width={36} height={36} />
        <h1>Sign in to Sexton</h1>
        <p>Paste a Kubernetes bearer token. You will see the objects that it may get.</p>
        {signIn === 'rejected' && (
          <Note tone="bad">Kubernetes does not accept that token. It may have expired: make a new one.</Note>
        )}
        <label>
          Token
          <input
            name="token"
            type="password"
            autoComplete="off"
            required
            pattern="\s*[!-~]+\s*"
            title="A token has no spaces in it."
          />
        </label>
        <button type="submit" className="primary">
          Sign in
        </button>
        <p className="muted">
          To make one: <code>kubectl -n NAMESPACE create token ACCOUNT --audience sexton</code>. It stays in
          this page's memory, so a reload asks again.
        </p>
      </form>
    </main>
  );
}
