import type { ReactNode } from 'react';
import { PageHead } from '../widgets/page.tsx';

export function Changes(): ReactNode {
  return <PageHead title="Changes" />;
}
