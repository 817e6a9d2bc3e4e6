import type { ReactNode } from 'react';
import { useAnswer } from '../api/use-answer.ts';
import { Empty } from '../widgets/notes.tsx';
import { PageHead } from '../widgets/page.tsx';
import { useQueryString } from '../widgets/use-query-string.ts';
import { AtTime } from './at-time.tsx';
import { PastContents } from './contents.tsx';
import { Difference } from './difference.tsx';
import { RestorePlan } from './restore-plan.tsx';
import { ScopeForm } from './scope-form.tsx';
import { DEFAULT_SINCE, viewIn } from './views.ts';
import './changes.css';

export function Changes(): ReactNode {
  // These are only suggestions, so a caller who may not list Namespaces just gets none.
  const { data } = useAnswer('objects', { kind: 'Namespace', at: '0s' }, { everyMs: false });
  const namespaces = data?.items.map(({ metadata }) => (metadata as { name: string }).name) ?? [];
  return (
    <>
      <PageHead title="Changes">
        What changed between two times, what a namespace held at the first, and how to bring back what has
        gone since.
      </PageHead>
      <ScopeForm namespaces={namespaces} />
      <ChosenView />
    </>
  );
}

function ChosenView(): ReactNode {
  const [query] = useQueryString();
  const [view, { namespace, since = DEFAULT_SINCE }] = [viewIn(query), query];
  if (view === 'difference') return <Difference />;
  if (!namespace)
    return (
      <div className="card">
        <Empty title="Name a namespace above.">It can be one that has been deleted.</Empty>
      </div>
    );
  return (
    <AtTime namespace={namespace} time={since}>
      {(cluster) =>
        view === 'contents' ? (
          <PastContents namespace={namespace} cluster={cluster} />
        ) : (
          <RestorePlan namespace={namespace} at={cluster.at} />
        )
      }
    </AtTime>
  );
}
