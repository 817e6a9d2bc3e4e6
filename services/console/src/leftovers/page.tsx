import type { ReactNode } from 'react';
import { PageHead } from '../widgets/page.tsx';

export function Leftovers(): ReactNode {
  return <PageHead title="Leftovers" />;
}
