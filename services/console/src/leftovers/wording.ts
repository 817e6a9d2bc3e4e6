import type { ScanItem } from '@sexton/queries';
import { withTimesSpelt } from '../widgets/time.tsx';

export const FINDINGS: Readonly<Record<ScanItem['finding'], { label: string; meaning: string }>> = {
  unused: { label: 'Unused', meaning: 'Nothing refers to it, or it is empty.' },
  orphan: { label: 'Orphan', meaning: 'What it was made for is gone.' },
  dangling: { label: 'Dangling', meaning: 'What it points to is not there.' },
  finished: { label: 'Finished', meaning: 'It has ended, and nothing removes it.' },
};

/** The most certain first. */
export const CONFIDENCES: Readonly<Record<ScanItem['confidence'], { tone: string; meaning: string }>> = {
  high: { tone: 'good', meaning: 'It once had a user, or it names something that is gone.' },
  medium: {
    tone: 'held',
    meaning: 'Nothing in the cluster accounts for it, but a program may still read it.',
  },
  low: { tone: 'plain', meaning: 'There is a reason to think that it is wanted, which the evidence gives.' },
};

const WHOLE_SECONDS = /(T\d\d:\d\d:\d\d)Z/g;

/** The evidence can quote Kubernetes, whose times have no milliseconds. */
export function evidenceOf({ evidence }: ScanItem): string {
  return withTimesSpelt(evidence.replace(WHOLE_SECONDS, '$1.000Z'));
}

const UNITS = ['bytes', 'KiB', 'MiB', 'GiB', 'TiB', 'PiB'];

export function formatBytes(bytes: number): string {
  const power = Math.max(
    0,
    UNITS.findLastIndex((_, index) => bytes >= 1024 ** index),
  );
  return `${(bytes / 1024 ** power).toLocaleString('en-US', { maximumFractionDigits: 1 })} ${UNITS[power]}`;
}
