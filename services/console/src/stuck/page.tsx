import type { ReactNode } from 'react';
import { PageHead } from '../widgets/page.tsx';

export function Stuck(): ReactNode {
  return <PageHead title="Stuck" />;
}
