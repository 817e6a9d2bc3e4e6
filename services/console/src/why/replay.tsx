import type { Why } from '@sexton/queries';
import type { ReplayReport } from '@sexton/verify';
import { type ReactNode, useState } from 'react';
import { useAnswer } from '../api/use-answer.ts';
import { useStatus } from '../api/use-status.ts';
import { Answer, Loading } from '../widgets/answer.tsx';
import { Note } from '../widgets/notes.tsx';
import { Card } from '../widgets/page.tsx';
import { counted } from '../widgets/words.ts';

/** A replay folds the log from its start. Up to here that takes a moment, so it needs no asking. */
const QUICK_RECORDS = 10_000;
const MAX_SHOWN = 5;

export function Replay({ why }: { why: Why }): ReactNode {
  const cut = useStatus().status?.pruned?.position ?? 0;
  const decisions = why.evidence.filter(({ type, role }) => type.endsWith('decision') && role === 'decision');
  const to = why.evidence.at(-1)?.position ?? 0;
  const from = decisions.find(({ position }) => position > cut)?.position ?? to;
  const isPruned = to <= cut || (decisions.at(-1)?.position ?? to) <= cut;
  const [askedTo, setAskedTo] = useState(0);
  const isWanted = !isPruned && (askedTo === to || to - cut <= QUICK_RECORDS);
  const answer = useAnswer('replay', { from, to }, { everyMs: false, enabled: isWanted });
  return (
    <Card title="Does it replay?">
      {isPruned ? (
        <Note>The log is pruned past this. To check it, open an export that was made before then.</Note>
      ) : !isWanted ? (
        <>
          <p>Sexton will fold {counted(to - cut, 'record')}, and decide again. That can take minutes.</p>
          <button type="button" onClick={() => setAskedTo(to)}>
            Replay
          </button>
        </>
      ) : answer.isLoading ? (
        <Loading>Replaying…</Loading>
      ) : (
        <Answer to={answer}>
          {(report) => <Result {...report} uid={why.uid} isDecided={decisions.length > 0} />}
        </Answer>
      )}
    </Card>
  );
}

function Result({
  uid,
  isDecided,
  ...report
}: ReplayReport & { uid: string; isDecided: boolean }): ReactNode {
  const { mismatches, mismatchCount, chainIntact, position } = report;
  if (mismatchCount > 0) {
    const own = mismatches.filter((each) => each.uid === uid);
    const verdict = own.length > 0 ? 'No.' : 'Records beside it do not.';
    return (
      <Note tone="bad">
        <strong>{chainIntact ? verdict : 'No: the log has been altered.'}</strong>
        {(own.length > 0 ? own : mismatches).slice(0, MAX_SHOWN).map(({ position, message }) => (
          <p key={position + message}>{message}</p>
        ))}
        Run <code>sexton replay</code> for all of it, and keep an export.
      </Note>
    );
  }
  return (
    <Note tone="good">
      {isDecided ? (
        <>
          <strong>Yes.</strong> Decided again from the log alone, it comes out the same.
        </>
      ) : (
        <strong>Sexton made no decision on it.</strong>
      )}{' '}
      The hash chain is intact up to #{position}.
    </Note>
  );
}
