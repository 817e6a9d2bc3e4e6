import type { ReactNode } from 'react';
import { useAnswer } from '../api/use-answer.ts';
import { Answer } from '../widgets/answer.tsx';
import { Note } from '../widgets/notes.tsx';
import { Card } from '../widgets/page.tsx';
import { counted } from '../widgets/words.ts';
import { Backtest } from './backtest.tsx';
import { Editor } from './editor.tsx';
import { useDraft } from './use-draft.ts';

/** `rule` is empty for a new one. */
export function Workbench({ rule, original }: { rule: string; original: string }): ReactNode {
  const { start, text, settled, isRuleNewer, displaced, type, fill } = useDraft(rule, original);
  const answer = useAnswer(
    'validate',
    { files: [{ file: 'draft', text: settled }] },
    { everyMs: false, keepsLast: true },
  );
  const validation = text === settled && !answer.isPlaceholderData ? answer.data : undefined;
  const offer = (label: string, content: string): ReactNode => (
    <button type="button" className="link" onClick={() => fill(content)}>
      {label}
    </button>
  );
  return (
    <div className="columns even">
      <Card
        title={rule ? `Try a change to ${rule}` : 'Try a new rule'}
        aside={
          <>
            {text !== original && offer('Discard the draft', original)}
            <span className="muted small">Nothing here changes the cluster.</span>
          </>
        }
      >
        {isRuleNewer && (
          <Note tone="held">
            The rule has changed since you began this draft. {offer('Start again from it', original)}
          </Note>
        )}
        {displaced !== undefined && (
          <Note tone="held">Your draft has been put aside. {offer('Go back to it', displaced)}</Note>
        )}
        <Editor initial={start} validation={validation} onChange={type} />
        <div className="pile" aria-live="polite">
          <Answer to={answer}>
            {({ valid, rules, errors, warnings }) => (
              <>
                {valid && rules.length > 0 && <Note tone="good">{counted(rules.length, 'valid rule')}.</Note>}
                {valid && rules.length === 0 && <Note>The editor has no rule in it.</Note>}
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
      <Backtest text={text} isValid={validation?.valid === true && validation.rules.length > 0} />
    </div>
  );
}
