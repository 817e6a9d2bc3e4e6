import type { Approval } from '@sexton/controls';
import type { ReactNode } from 'react';
import { useAnswer } from '../api/use-answer.ts';
import { Approve } from './approve.tsx';

/** Nothing shows unless an approval could release the object. */
export function ApproveOne({
  uid,
  onApproved,
}: {
  uid: string;
  onApproved: (approval: Approval) => void;
}): ReactNode {
  const { data } = useAnswer('proposal', { uids: [uid] });
  return data && <Approve proposal={data} onApproved={onApproved} />;
}
