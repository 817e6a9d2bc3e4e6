import type { RestoreItem } from '@sexton/queries';
import type { ReactNode } from 'react';
import { useStatus } from '../api/use-status.ts';
import { Command } from '../widgets/command.tsx';
import { Note } from '../widgets/notes.tsx';

interface Props {
  readonly namespace: string;
  readonly at: string;
  /** Those that it creates. */
  readonly items: readonly RestoreItem[];
  readonly isRestricted: boolean;
}

const LABEL = 'The restore command';

export function RestoreCommand({ namespace, at, items, isRestricted }: Props): ReactNode {
  const { status, isExported } = useStatus();
  const isSealed = items.some(({ sealed }) => sealed);
  const words = [
    'sexton',
    'restore',
    '-n',
    namespace,
    '--at',
    at,
    ...(isSealed ? ['--identity', 'key.txt'] : []),
  ];
  const onKey = isSealed && (
    <>
      Replace <code>key.txt</code> with the file of the key that opens the sealed values.
    </>
  );
  if (isExported)
    return (
      <>
        <Command
          label={LABEL}
          words={[...words, '--store', 'FILE']}
          pipedTo={['kubectl', 'create', '-f', '-']}
        />
        <p className="muted">
          Replace <code>FILE</code> with this exported file. {onKey} Sexton cannot record a restore in an
          export, so kubectl creates the objects, without their links to owners and volumes.
        </p>
      </>
    );
  return (
    <>
      <Command label={LABEL} words={[...words, '--apply']} />
      <p className="muted">
        The console applies nothing. The command uses the rights of your kubeconfig, and writes to Sexton's
        store: if <code>sexton run</code> was given <code>--store</code>, add the same. {onKey}
      </p>
      {isRestricted && (
        <Note>
          The command also restores objects that you may not see here. If you cannot reach the store, send it
          to the cluster's administrator.
        </Note>
      )}
      {status?.paused && (
        <Note tone="held">Sexton is paused, so the command creates nothing until it is resumed.</Note>
      )}
    </>
  );
}
