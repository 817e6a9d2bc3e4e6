import type { PastCluster } from '@sexton/queries';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { useAnswer } from '../api/use-answer.ts';
import { Answer } from '../widgets/answer.tsx';
import { BlindSpots, nameKinds, UnreadKinds } from '../widgets/blind-spots.tsx';
import { Code } from '../widgets/code.tsx';
import { tally } from '../widgets/counts.ts';
import { uidOf } from '../widgets/deletion-columns.tsx';
import { DETAILS_COLUMN, Details } from '../widgets/details.tsx';
import { type Column, LongTable } from '../widgets/long-table.tsx';
import { Empty, Note } from '../widgets/notes.tsx';
import { objectColumn, qualifiedKind } from '../widgets/object-name.tsx';
import { Card } from '../widgets/page.tsx';
import { State } from '../widgets/state.tsx';
import { Time } from '../widgets/time.tsx';
import { useQueryString } from '../widgets/use-query-string.ts';
import { counted, describeKinds } from '../widgets/words.ts';
import { type Contents, type PastItem, readContents } from './read-contents.ts';

const COLUMNS: readonly Column<PastItem>[] = [
  objectColumn(),
  { header: 'Owner', className: 'optional', cell: ({ owner }) => owner },
  {
    header: 'State then',
    className: 'state',
    cell: ({ isTerminating }) => <State state={isTerminating ? 'terminating' : 'alive'} />,
  },
  {
    header: 'Created',
    className: 'when optional',
    cell: ({ createdAt }) => createdAt && <Time at={createdAt} />,
  },
  DETAILS_COLUMN,
];

/** The kinds to ask for. A typed one is found by any name that kubectl takes for it. */
function kindsIn({ kinds }: PastCluster, typed: string | undefined): string[] {
  const isNamed = ({ kind, plural, shortNames }: PastCluster['kinds'][number]): boolean =>
    [kind, kind.split('.')[0], plural, ...shortNames].some(
      (name) => name?.toLowerCase() === typed?.toLowerCase(),
    );
  return kinds
    .filter((info) => info.namespaced && info.verbs.includes('watch') && (!typed || isNamed(info)))
    .map(({ kind }) => kind);
}

/** What a namespace held at one time. */
export function PastContents({ namespace, cluster }: { namespace: string; cluster: PastCluster }): ReactNode {
  const [{ kind }] = useQueryString();
  const scope = { namespace, at: cluster.at, kinds: kindsIn(cluster, kind) };
  const answer = useQuery({
    queryKey: ['contents', scope],
    queryFn: ({ signal }) => readContents(scope, signal),
    staleTime: Number.POSITIVE_INFINITY,
  });
  return (
    <Card title={`What ${namespace} held`} aside={<Time at={cluster.at} inline />}>
      <BlindSpots unseen={cluster.unseen} />
      {scope.kinds.length === 0 ? (
        <Empty
          title={
            kind
              ? `"${kind}" was not a kind that a namespace could hold.`
              : 'The log has no kinds yet at that time.'
          }
        />
      ) : (
        <Answer to={answer}>
          {(contents) => <List contents={contents} at={cluster.at} kindCount={scope.kinds.length} />}
        </Answer>
      )}
    </Card>
  );
}

function List({ contents, at, kindCount }: { contents: Contents; at: string; kindCount: number }): ReactNode {
  const { items, unavailable, forbidden, unseen } = contents;
  const readCount = kindCount - unavailable.length - forbidden.length;
  return (
    <>
      <UnreadKinds kinds={forbidden}>
        The list leaves out {nameKinds(forbidden)}, which you may not see in this namespace.
      </UnreadKinds>
      <UnreadKinds kinds={unavailable}>
        The list leaves out {nameKinds(unavailable)}, as Sexton cannot say what there was at that time.
      </UnreadKinds>
      {unseen.length > 0 && <Note tone="held">{unseen.map(({ message }) => message).join(' ')}</Note>}
      {items.length > 0 ? (
        <>
          <p role="status">
            <strong>{counted(items.length, 'object')}</strong>:{' '}
            {describeKinds(tally(items.map(qualifiedKind)))}.
          </p>
          <LongTable label="Contents" className="past" rows={items} keyOf={uidOf} columns={COLUMNS} />
        </>
      ) : (
        readCount > 0 && (
          <Empty title={`It held nothing of the ${counted(readCount, 'kind')} that could be read.`}>
            Check the name of the namespace, and that it existed at that time.
          </Empty>
        )
      )}
      <Details among={items}>{(item) => <PastBody item={item} at={at} />}</Details>
    </>
  );
}

function PastBody({ item, at }: { item: PastItem; at: string }): ReactNode {
  const { namespace, name } = item;
  const answer = useAnswer('objects', { kind: qualifiedKind(item), namespace, name, at }, { everyMs: false });
  const withoutManagedFields = (key: string, value: unknown): unknown =>
    key === 'managedFields' ? undefined : value;
  return (
    <>
      <p className="muted">
        As it was at <Time at={at} inline />.
      </p>
      <Answer to={answer}>
        {({ items: [body] }) => (
          <Code label="Its body then" text={JSON.stringify(body, withoutManagedFields, 2)} />
        )}
      </Answer>
    </>
  );
}
