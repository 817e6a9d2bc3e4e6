import type { ReactNode } from 'react';
import { Link, useRouteError } from 'react-router';
import { Empty } from '../widgets/notes.tsx';

export function NoSuchPage(): ReactNode {
  return (
    <Empty title="There is no such page.">
      Go to the <Link to="/overview">overview</Link>.
    </Empty>
  );
}

export function Crash(): ReactNode {
  const error = useRouteError();
  return (
    <Empty title="This page could not be shown.">
      Sexton may have stopped, or been upgraded. Reload the page. The cause: {String(error)}
    </Empty>
  );
}
