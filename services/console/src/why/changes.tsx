import type { Version } from '@sexton/audit';
import { type ReactNode, useMemo } from 'react';
import { Diff, Hunk, markEdits, parseDiff, tokenize } from 'react-diff-view';
import { useAnswer } from '../api/use-answer.ts';
import { Answer } from '../widgets/answer.tsx';
import { Scroller } from '../widgets/scroller.tsx';
import { Time } from '../widgets/time.tsx';
import { useQueryString } from '../widgets/use-query-string.ts';
import 'react-diff-view/style/index.css';

const PAGE = 10;
/** Of one diff. */
const MAX_LINES = 2000;

export function Changes({ uid }: { uid: string }): ReactNode {
  const [{ before }, change] = useQueryString();
  return (
    <Answer to={useAnswer('history', { object: uid, limit: PAGE, cursor: before })}>
      {({ items, next }) => (
        <>
          {items.map((version) => (
            <Change key={version.position} version={version} />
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

function Change({
  version: { position, at, event, resourceVersion, managers, diff },
}: {
  version: Version;
}): ReactNode {
  const { hunks, tokens } = useMemo(() => {
    // A diff that is all of both versions has no line numbers in its header.
    const lines = (diff ?? [])
      .slice(0, MAX_LINES)
      .map((line) => (/^@@ [^-]/.test(line) ? '@@ -1 +1 @@' : line));
    const hunks =
      lines.length > 0 ? (parseDiff(['--- a', '+++ b', ...lines].join('\n'))[0]?.hunks ?? []) : [];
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
      {(diff?.length ?? 0) > MAX_LINES && (
        <p className="muted">
          This is cut short. <code>sexton history</code> has all of it.
        </p>
      )}
    </article>
  );
}
