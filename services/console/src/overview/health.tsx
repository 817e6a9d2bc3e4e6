import type { Status, StatusProblem } from '@sexton/queries';
import { CircleCheck, CircleHelp, CirclePause, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { useStatus } from '../api/use-status.ts';
import { Note, type Tone } from '../widgets/notes.tsx';
import { withTimesSpelt } from '../widgets/time.tsx';
import { counted } from '../widgets/words.ts';

/** A banner tells of these. */
const TOLD_ELSEWHERE = ['paused', 'exported'];

export function Health({ status }: { status: Status }): ReactNode {
  const { isStale, isExported, mayViewAll } = useStatus();
  const { problems, notices, paused, kinds, rules } = status;
  const is = isExported ? 'was' : 'is';
  const [Icon, tone, verdict] = isStale
    ? ([CircleHelp, 'plain', 'Sexton cannot be reached, so its health is unknown.'] as const)
    : problems.length > 0
      ? ([TriangleAlert, 'bad', `Sexton ${is} not healthy: ${counted(problems.length, 'problem')}.`] as const)
      : paused
        ? ([CirclePause, 'held', `Sexton ${is} healthy, and paused.`] as const)
        : ([CircleCheck, 'good', `Sexton ${is} healthy.`] as const);
  const live = kinds.filter(({ state }) => state === 'live').length;
  const served = kinds.filter(({ state }) => state !== 'removed').length;
  const enforced = rules.filter(({ mode, problem }) => mode === 'Enforce' && problem === null).length;
  return (
    <section className="card health" aria-label="Health">
      <div className="verdict" data-tone={tone}>
        <Icon />
        <div>
          <h1>{verdict}</h1>
          <p className="muted">
            {isStale && 'At the last answer: '}
            {live} of {counted(served, 'kind')} in view
            {status.caller?.mayViewRules === false
              ? '. You may not see the rules.'
              : `, and ${enforced} of ${counted(rules.length, 'rule')} enforced.`}
          </p>
        </div>
      </div>
      {problems.map((problem) =>
        advise(mayViewAll ? problem : { ...problem, message: `${problem.code}: ${problem.message}` }, 'bad'),
      )}
      {notices
        .filter(({ code }) => !TOLD_ELSEWHERE.includes(code))
        .map((notice) => advise(notice, notice.code === 'restricted' ? 'plain' : 'held'))}
    </section>
  );
}

function advise({ code, message, next }: StatusProblem, tone: Tone): ReactNode {
  return (
    <Note key={code + message} tone={tone}>
      <strong className="lines">{withTimesSpelt(message)}</strong>{' '}
      {code === 'budget' ? <Link to="/held">Review the wave.</Link> : next}
    </Note>
  );
}
