import type { DeletionItem, Status } from '@sexton/queries';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { useAnswer } from '../api/use-answer.ts';
import { Answer } from '../widgets/answer.tsx';
import { DeletionList } from '../widgets/deletion-columns.tsx';
import { Empty } from '../widgets/notes.tsx';
import { Card } from '../widgets/page.tsx';

const OF_EACH = 20;
/** A Pod's usual grace is half of this. */
const STUCK_AFTER = '1m';

/** What is failing, what is stuck, and what is held, in that order: a wave must not hide a failure. */
export function Attention({ status }: { status: Status }): ReactNode {
  const failing = useAnswer('deletions', { state: 'failing', limit: OF_EACH });
  const stuck = useAnswer('deletions', { state: 'terminating', until: STUCK_AFTER, limit: OF_EACH });
  const held = useAnswer('deletions', { state: 'held', limit: OF_EACH });
  const answers = [failing, stuck, held];
  const finalized = status.generation.waiting.map(
    ({ since, uid, ...rest }): DeletionItem => ({
      ...rest,
      uid: uid ?? '',
      state: 'waiting',
      at: since,
      position: 0,
    }),
  );
  const all = [failing.data?.items ?? [], stuck.data?.items ?? [], finalized, held.data?.items ?? []].flat();
  const items = all.filter(({ uid }, index) => all.findIndex((each) => each.uid === uid) === index);
  return (
    <Card
      title="Failing, stuck or held"
      aside={<Link to="/deletions?state=failing,terminating,held">See all</Link>}
    >
      <Answer to={answers.find(({ error }) => error) ?? answers.find(({ data }) => !data) ?? held}>
        {() =>
          items.length === 0 ? (
            <Empty title="Nothing needs a person.">
              No deletion is failing, held, or over a minute in terminating.
            </Empty>
          ) : (
            <DeletionList label="Objects that need attention" items={items} />
          )
        }
      </Answer>
    </Card>
  );
}
