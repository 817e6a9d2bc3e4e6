import type { ObjectRef } from '@sexton/queries';
import { ChevronRight, X } from 'lucide-react';
import { type ReactNode, useEffect, useId, useRef } from 'react';
import type { Column } from './long-table.tsx';
import { describeObject } from './object-name.tsx';
import { useQueryString } from './use-query-string.ts';
import './details.css';

type Identified = ObjectRef & { readonly uid: string };

/** A row has room for two lines. The button in this column opens the rest. */
export const DETAILS_COLUMN: Column<Identified> = {
  header: 'More',
  className: 'opener',
  cell: (object) => <Opener object={object} />,
};

function Opener({ object }: { object: Identified }): ReactNode {
  const [, change] = useQueryString();
  return (
    <button
      type="button"
      className="icon"
      aria-label={`More about ${describeObject(object)}`}
      aria-haspopup="dialog"
      onClick={() => change({ open: object.uid }, true)}
    >
      <ChevronRight />
    </button>
  );
}

interface Props<Item> {
  readonly among: readonly Item[];
  readonly children: (item: Item) => ReactNode;
}

/** A dialog about the object whose uid the URL has as `open`. */
export function Details<Item extends Identified>({ among, children }: Props<Item>): ReactNode {
  const [{ open }, change] = useQueryString();
  const item = open === undefined ? undefined : among.find(({ uid }) => uid === open);
  return (
    item && (
      <Dialog key={item.uid} title={describeObject(item)} onClose={() => change({ open: undefined }, true)}>
        {children(item)}
      </Dialog>
    )
  );
}

function Dialog({
  title,
  onClose,
  children,
}: {
  title: string;
  onClose: () => void;
  children: ReactNode;
}): ReactNode {
  const [dialog, id] = [useRef<HTMLDialogElement>(null), useId()];
  useEffect(() => dialog.current?.showModal(), [dialog]);
  return (
    <dialog ref={dialog} className="details" aria-labelledby={id} closedby="any" onClose={onClose}>
      <div className="pile">
        <div className="head">
          <h2 id={id}>{title}</h2>
          <button type="button" className="icon" aria-label="Close" onClick={() => dialog.current?.close()}>
            <X />
          </button>
        </div>
        {children}
      </div>
    </dialog>
  );
}
