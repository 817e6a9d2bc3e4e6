import type { Frame } from '@sexton/queries';
import type { ReactNode } from 'react';
import { When } from '../widgets/when.tsx';

/** When it happened. For an audit event that is the time of the request, and not when Sexton was sent it. */
export function FrameTime({ frame, inline = false }: { frame: Frame; inline?: boolean }): ReactNode {
  return <When at={frame.actor?.at ?? frame.at} between={frame.between} precise inline={inline} />;
}
