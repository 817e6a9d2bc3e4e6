import type { Status } from '@sexton/queries';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { useStatus } from '../api/use-status.ts';
import type { Tone } from '../widgets/notes.tsx';
import { Time } from '../widgets/time.tsx';

export function Connection(): ReactNode {
  const { answer, status, isStale, isExported } = useStatus();
  const [tone, label] =
    isStale || answer.isError
      ? ['bad', 'Disconnected']
      : !status
        ? ['plain', 'Connecting']
        : isExported
          ? ['plain', 'Exported file']
          : describeRecording(status);
  return (
    <span role="status">
      <Link to="/overview" className="badge" data-tone={tone} title={status?.cluster?.server}>
        {label}
      </Link>
    </span>
  );
}

/** It is green only while every kind is in view, and nothing else is wrong. */
function describeRecording({ leaders, kinds, healthy }: Status): [Tone, string] {
  const served = kinds.filter(({ state }) => state !== 'removed');
  const live = served.filter(({ state }) => state === 'live').length;
  if (!leaders.some(({ role, state }) => role === 'watcher' && state === 'running'))
    return ['bad', 'Not recording'];
  if (live === 0)
    return served.some(({ state }) => state === 'blind')
      ? ['bad', 'No kind in view']
      : ['plain', 'Catching up'];
  if (live < served.length) return ['held', `${live} of ${served.length} kinds in view`];
  return healthy ? ['good', 'Recording'] : ['held', 'Recording, with problems'];
}

/** Notices that apply to every page. */
export function Banners(): ReactNode {
  const { answer, status, isStale, isExported } = useStatus();
  if (!status) return null;
  if (isStale)
    return (
      <p className="banner" data-tone="bad" role="alert">
        <strong>{answer.error?.message ?? 'Sexton does not answer.'}</strong> This page is as of{' '}
        <Time at={status.at} inline />, and may be out of date. Check that Sexton is running, and any
        port-forward. The console keeps trying.
      </p>
    );
  if (isExported)
    return (
      <p className="banner" data-tone="plain">
        This is an exported file. All is as it stood at <Time at={status.at} inline />, and durations count
        back from then.
      </p>
    );
  return (
    status.paused && (
      <p className="banner" data-tone="held">
        <strong>All writes are paused.</strong> <bdi>{status.paused.by.username}</bdi> paused them at{' '}
        <Time at={status.paused.at} inline />
        {status.paused.note ? `: ${status.paused.note}` : '.'} <Link to="/held">See what waits</Link>.
      </p>
    )
  );
}
