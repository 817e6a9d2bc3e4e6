import { type ReactNode, useEffect, useId, useRef } from 'react';
import { useSession } from '../api/session.ts';
import { useStatus } from '../api/use-status.ts';
import { submitted } from './submitted.ts';

interface Props {
  readonly title: string;
  readonly verb: string;
  /** Takes the dialog's fields. */
  readonly onConfirm: (fields: { username?: string; note?: string }) => void;
  readonly onClose: () => void;
  readonly children: ReactNode;
}

let lastUsername = '';

/**
 * Asks before a command is given. The focus starts on Cancel, so a stray Enter does no harm. It closes as the
 * command is sent, since there is nothing to cancel after that.
 */
export function Confirm({ title, verb, onConfirm, onClose, children }: Props): ReactNode {
  const [dialog, cancel, id] = [useRef<HTMLDialogElement>(null), useRef<HTMLButtonElement>(null), useId()];
  const [{ token }, { disabledReason }] = [useSession(), useStatus()];
  useEffect(() => {
    dialog.current?.showModal();
    cancel.current?.focus();
  }, [dialog, cancel]);
  return (
    <dialog ref={dialog} aria-labelledby={id} onClose={onClose}>
      <form
        onSubmit={(event) => {
          const { username, note } = submitted(event);
          lastUsername = username ?? '';
          dialog.current?.close();
          onConfirm({ username, note: note || undefined });
        }}
      >
        <h2 id={id}>{title}</h2>
        {children}
        {token === null && (
          <label>
            Your name, for the record
            <input name="username" required pattern=".*\S.*" maxLength={200} defaultValue={lastUsername} />
          </label>
        )}
        <div className="row end">
          {disabledReason && <span className="muted">{disabledReason}</span>}
          <button type="button" ref={cancel} onClick={() => dialog.current?.close()}>
            Cancel
          </button>
          <button type="submit" className="primary" disabled={disabledReason !== null}>
            {verb}
          </button>
        </div>
      </form>
    </dialog>
  );
}
