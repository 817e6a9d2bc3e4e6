import type { Status } from '@sexton/queries';
import type { ReactNode } from 'react';
import { Code } from '../widgets/code.tsx';
import { type Column, LongTable } from '../widgets/long-table.tsx';
import { qualifiedKind } from '../widgets/object-name.tsx';
import { Card } from '../widgets/page.tsx';
import { Stacked } from '../widgets/stacked.tsx';
import { State } from '../widgets/state.tsx';
import { Time } from '../widgets/time.tsx';

type Kind = Status['kinds'][number];

const COLUMNS: readonly Column<Kind>[] = [
  {
    header: 'Kind',
    className: 'object',
    cell: (kind) => <Stacked isName main={qualifiedKind(kind)} note={kind.namespaces.join(', ')} />,
  },
  { header: 'State', className: 'state', cell: ({ state }) => <State state={state} /> },
  {
    header: 'Cause',
    className: 'optional',
    cell: ({ reason, missingVerbs, message }) => {
      const cause = missingVerbs.length > 0 ? `Sexton may not ${missingVerbs.join(' or ')} it.` : reason;
      return <Stacked main={cause} note={message} title={message ?? undefined} />;
    },
  },
  { header: 'Since', className: 'when', cell: ({ since }) => <Time at={since} /> },
];

export function BlindKinds({ status: { kinds, rbac } }: { status: Status }): ReactNode {
  const unseen = kinds.filter(({ state }) => state === 'blind' || state === 'syncing');
  if (unseen.length + rbac.length === 0) return null;
  return (
    <Card title="Kinds out of view">
      {unseen.length > 0 && <LongTable label="Kinds" rows={unseen} keyOf={qualifiedKind} columns={COLUMNS} />}
      {rbac.length > 0 && (
        <>
          <p>
            To mend it, give this to <code>kubectl apply -f -</code>. Sexton picks the rights up without a
            restart.
          </p>
          <Code
            label="The missing rights"
            text={JSON.stringify({ apiVersion: 'v1', kind: 'List', items: rbac }, null, 2)}
          />
        </>
      )}
    </Card>
  );
}
