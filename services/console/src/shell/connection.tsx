import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { useStatus } from '../api/use-status.ts';
import { Time } from '../widgets/time.tsx';

export function Connection(): ReactNode {
  const { answer, status, isStale, isExported } = useStatus();
  const isRecording = status?.leaders.some(({ role, state }) => role === 'watcher' && state === 'running');
  const [tone, label] =
    isStale || answer.isError
      ? ['bad', 'Disconnected']
      : !status
        ? ['plain', 'Connecting']
        : isExported
          ? ['plain', 'Exported file']
          : isRecording
            ? ['good', 'Recording']
            : ['bad', 'Not recording'];
  return (
    <span className="badge" data-tone={tone} role="status" title={status?.cluster?.server}>
      {label}
    </span>
  );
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
        {status.paused.note ? `: ${status.paused.note}` : '.'} <Link to="/held">Resume on the Held page</Link>
        .
      </p>
    )
  );
}
