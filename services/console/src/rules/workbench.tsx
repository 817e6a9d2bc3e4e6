import { type ReactNode, useEffect, useEffectEvent, useState } from 'react';
import { useAnswer } from '../api/use-answer.ts';
import { Answer } from '../widgets/answer.tsx';
import { Note } from '../widgets/notes.tsx';
import { Card } from '../widgets/page.tsx';
import { counted } from '../widgets/words.ts';
import { Backtest } from './backtest.tsx';
import { Editor } from './editor.tsx';

const TYPING_MS = 300;
/** A longer draft would make a link that chats cut. */
const MAX_IN_URL = 4000;

/** A draft is in the URL's fragment, which the browser sends to no server. */
function draftInUrl(url = location.href): string | null {
  return new URLSearchParams(new URL(url).hash.slice(1)).get('draft');
}

export function Workbench({ original }: { original: string }): ReactNode {
  /** The rule as it was when the editor was filled, and what it was filled with. */
  const [start, setStart] = useState(() => ({ base: original, text: draftInUrl() ?? original }));
  const [text, setText] = useState(start.text);
  const [settled, setSettled] = useState(start.text);
  const fill = (content: string): void => {
    setStart({ base: original, text: content });
    setText(content);
  };
  if (start.base !== original && text === start.base) fill(original);
  // The editor's own changes to the URL raise no such event, so this is a link that was pasted.
  const follow = useEffectEvent((url: string) => fill(draftInUrl(url) ?? original));
  useEffect(() => {
    const listener = ({ newURL }: HashChangeEvent): void => follow(newURL);
    addEventListener('hashchange', listener);
    return () => removeEventListener('hashchange', listener);
  }, []);
  useEffect(() => {
    const timer = setTimeout(() => {
      setSettled(text);
      const fragment =
        text === original || text.length > MAX_IN_URL ? '' : `#${new URLSearchParams({ draft: text })}`;
      history.replaceState(history.state, '', location.pathname + location.search + fragment);
    }, TYPING_MS);
    return () => clearTimeout(timer);
  }, [text, original]);

  const answer = useAnswer(
    'validate',
    { files: [{ file: 'draft', text: settled }] },
    { everyMs: false, keepsLast: true },
  );
  const validation = text === settled && !answer.isPlaceholderData ? answer.data : undefined;
  return (
    <div className="columns even">
      <Card title="Try a rule" aside={<span className="muted small">Nothing here changes the cluster.</span>}>
        {start.base !== original && (
          <Note tone="held">
            The rule has changed since you began this draft.{' '}
            <button type="button" className="link" onClick={() => fill(original)}>
              Start again from it
            </button>
          </Note>
        )}
        {text !== original && text.length > MAX_IN_URL && (
          <Note>This draft is too long for the URL. Copy it before you leave.</Note>
        )}
        <Editor initial={start} validation={validation} onChange={setText} />
        <div className="pile" aria-live="polite">
          <Answer to={answer}>
            {({ valid, rules, errors, warnings }) => (
              <>
                {valid && <Note tone="good">{counted(rules.length, 'valid rule')}.</Note>}
                {[...errors, ...warnings].map(({ line, column, field, message }, index) => (
                  <Note key={[line, column, message].join()} tone={index < errors.length ? 'bad' : 'held'}>
                    <strong>Line {line}</strong>
                    {field && <code> {field}</code>}: {message}
                  </Note>
                ))}
              </>
            )}
          </Answer>
        </div>
      </Card>
      <Backtest text={text} isValid={validation?.valid ?? false} />
    </div>
  );
}
