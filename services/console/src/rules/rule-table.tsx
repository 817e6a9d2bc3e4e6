import type { Status } from '@sexton/queries';
import { type ReactNode, useEffect, useRef } from 'react';
import { Link } from 'react-router';
import { Scroller } from '../widgets/scroller.tsx';
import { STATES, State } from '../widgets/state.tsx';
import { counted, formatCount } from '../widgets/words.ts';

type Rule = Status['rules'][number];

export function RuleTable({ status, chosen }: { status: Status; chosen: string }): ReactNode {
  const scroller = useRef<HTMLElement>(null);
  useEffect(() => {
    if (chosen) scroller.current?.querySelector('[aria-current]')?.scrollIntoView({ block: 'nearest' });
  }, [chosen]);
  return (
    <Scroller ref={scroller} label="The rules" className="rules">
      <table>
        <thead>
          <tr>
            <th scope="col">Rule or controller</th>
            <th scope="col">State</th>
            <th scope="col" className="optional">
              Kinds
            </th>
            <th scope="col" className="optional">
              Budget
            </th>
            <th scope="col">Objects</th>
          </tr>
        </thead>
        <tbody>
          {status.rules.map((rule) => {
            const { name, kind, source, version, kinds, budget, problem } = rule;
            const [tone, state] = stateOf(rule);
            return (
              <tr key={name} aria-current={name === chosen || undefined}>
                <td>
                  <Link className="name" to={`?${new URLSearchParams({ rule: name })}`}>
                    {name}
                  </Link>
                  <div className="muted small">
                    {kind} from {source === 'file' ? 'a file' : 'the cluster'}, version #{version}
                  </div>
                </td>
                <td>
                  <span className="badge" data-tone={tone}>
                    {state}
                  </span>
                </td>
                <td className="optional">{kinds.join(', ')}</td>
                <td className="optional">
                  {budget && (
                    <>
                      <meter
                        aria-label={`Budget used by ${name}`}
                        value={budget.used}
                        max={Math.max(1, budget.max)}
                        data-tripped={budget.tripped}
                      />
                      <div className="muted small">
                        {formatCount(budget.used)} of {formatCount(budget.max)} in {budget.per}
                        {budget.tripped && ', and more came due'}
                      </div>
                    </>
                  )}
                </td>
                <td>{problem ?? <Counts rule={name} {...status} />}</td>
              </tr>
            );
          })}
        </tbody>
      </table>
    </Scroller>
  );
}

function stateOf({ problem, removed, budget, mode }: Rule): [tone: string, state: string] {
  if (problem !== null) return ['bad', 'invalid'];
  if (removed) return ['plain', 'removed'];
  if (budget?.tripped) return ['held', 'over budget'];
  return mode === 'Enforce' ? ['good', 'enforced'] : ['dry-run', 'dry run'];
}

function Counts({ rule, open, outcomes, generation, caller }: Status & { rule: string }): ReactNode {
  const own = <Row extends { rule: string | null }>(rows: readonly Row[]): Row[] =>
    rows.filter((row) => row.rule === rule);
  const deletions = [...own(open), ...own(outcomes).map(({ outcome, count }) => ({ state: outcome, count }))];
  const downstreams = own(generation.downstreams);
  if (deletions.length + downstreams.length === 0)
    return (
      <span className="muted">{caller?.mayViewAll === false ? 'None that you may see' : 'None so far'}</span>
    );
  return (
    <div className="row">
      {deletions.map(({ state, count }) =>
        state in STATES ? (
          <Link key={state} className="count" to={`/deletions?${new URLSearchParams({ rule, state })}`}>
            <State state={state}>{formatCount(count)} </State>
          </Link>
        ) : (
          <span key={state} className="muted small">
            {counted(count, 'attempt')}: {state}
          </span>
        ),
      )}
      {downstreams.map(({ state, count }) => (
        <State key={state} state={state}>
          {formatCount(count)} generated,{' '}
        </State>
      ))}
    </div>
  );
}
