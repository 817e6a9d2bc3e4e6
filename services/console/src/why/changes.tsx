import type { Version } from '@sexton/queries';
import { type ReactNode, useMemo } from 'react';
import { Diff, Hunk, markEdits, parseDiff, tokenize } from 'react-diff-view';
import { useAnswer } from '../api/use-answer.ts';
import { Answer } from '../widgets/answer.tsx';
import { Scroller } from '../widgets/scroller.tsx';
import { Time } from '../widgets/time.tsx';
import { useQueryString } from '../widgets/use-query-string.ts';
import 'react-diff-view/style/index.css';

const PAGE = 10;

export function Changes({ uid }: { uid: string }): ReactNode {
  const [{ before }, change] = useQueryString();
  return (
    <Answer to={useAnswer('history', { object: uid, limit: PAGE, cursor: before })}>
      {({ items, next }) => (
        <>
          {items.map((version) => (
            <Change key={version.position} {...version} />
          ))}
          <div className="row">
            {before && (
              <button type="button" onClick={() => change({ before: undefined })}>
                The latest versions
              </button>
            )}
            {next && (
              <button type="button" onClick={() => change({ before: next })}>
                Earlier versions
              </button>
            )}
          </div>
        </>
      )}
    </Answer>
  );
}

function Change({ position, at, event, resourceVersion, managers, diff, diffTruncated }: Version): ReactNode {
  const { hunks, tokens } = useMemo(() => {
    const hunks = diff?.length ? (parseDiff(['--- a', '+++ b', ...diff].join('\n'))[0]?.hunks ?? []) : [];
    return { hunks, tokens: tokenize(hunks, { enhancers: [markEdits(hunks, { type: 'line' })] }) };
  }, [diff]);
  return (
    <article className="change">
      <h3>
        {event}{' '}
        <span className="muted">
          <Time at={at} inline />
          {[
            resourceVersion && ` · version ${resourceVersion}`,
            managers.length > 0 && ` · by ${managers.join(', ')}`,
          ]}
        </span>
      </h3>
      {hunks.length > 0 ? (
        <Scroller label={`The change at record ${position}`}>
          <Diff viewType="unified" diffType="modify" hunks={hunks} tokens={tokens}>
            {(some) => some.map((hunk) => <Hunk key={hunk.content} hunk={hunk} />)}
          </Diff>
        </Scroller>
      ) : (
        <p className="muted">{diff ? 'Nothing in the body changed.' : 'The log has no body for this.'}</p>
      )}
      {diffTruncated && (
        <p className="muted">
          This diff is too large, and is cut. <code>sexton history</code> says how to get the whole version.
        </p>
      )}
    </article>
  );
}
