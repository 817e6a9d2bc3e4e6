import { useQueries } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { question } from '../api/use-answer.ts';
import { lookUpPath } from '../widgets/look-up.tsx';
import { Empty } from '../widgets/notes.tsx';
import type { Filter } from './use-deletions.ts';
import { type FilterForm, type FilterName, LABELS, show } from './use-filter-form.ts';

/** Says which filter is in the way, by asking again without each. */
export function NoMatch({ filter, form }: { filter: Filter; form: FilterForm }): ReactNode {
  const names = Object.keys(form.applied) as FilterName[];
  const without = (name: FilterName): Filter => ({
    ...filter,
    [name]: undefined,
    ...(name === 'actor' && { cascade: undefined }),
  });
  const answers = useQueries({
    queries: names.map((name) => question('deletions', { ...without(name), limit: 1 }, { everyMs: 10_000 })),
  });
  const inTheWay = names.filter((_, index) => answers[index]?.data?.items.length);
  return (
    <Empty title="No deletion passes these filters.">
      {inTheWay.map((name) => (
        <span key={name} className="hint">
          Some pass all but “{LABELS[name]}: {show(name, form.applied[name])}”.{' '}
          <button type="button" className="link" onClick={() => form.apply({ [name]: undefined })}>
            Show those
          </button>
        </span>
      ))}
      {inTheWay.length === 0 && <span className="hint">Clear some, or choose a longer period.</span>}
      {filter.name && (
        <span className="hint">
          It may still be there.{' '}
          <Link to={lookUpPath('why', filter.name)}>Look for objects of that name</Link>
        </span>
      )}
    </Empty>
  );
}
