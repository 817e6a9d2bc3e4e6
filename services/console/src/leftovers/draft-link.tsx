import type { ScanItem } from '@sexton/queries';
import { FilePlus } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { describeObject } from '../widgets/object-name.tsx';

/** Opens the editor with a rule for one finding. */
export function DraftLink({ item, className }: { item: ScanItem; className: string }): ReactNode {
  return (
    item.suggestion && (
      <Link
        className={className}
        to={`/rules#${new URLSearchParams({ draft: item.suggestion.yaml })}`}
        aria-label={`Draft a rule for ${describeObject(item)}`}
      >
        <FilePlus />
        <span>Draft a rule</span>
      </Link>
    )
  );
}
