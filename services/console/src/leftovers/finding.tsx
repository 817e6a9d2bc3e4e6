import type { ScanItem } from '@sexton/queries';
import type { ReactNode } from 'react';
import { Command } from '../widgets/command.tsx';
import { qualifiedKind } from '../widgets/object-name.tsx';
import { Facts } from '../widgets/page.tsx';
import { Time } from '../widgets/time.tsx';
import { DraftLink } from './draft-link.tsx';
import { CONFIDENCES, evidenceOf, FINDINGS, formatBytes } from './wording.ts';

/** All that is known of one finding, and each thing that can be done about it. */
export function Finding({ item }: { item: ScanItem }): ReactNode {
  const { finding, confidence, unusedSince, createdAt, storageBytes, namespace, name, suggestion } = item;
  const target = [`${qualifiedKind(item).toLowerCase()}/${name}`, ...(namespace ? ['-n', namespace] : [])];
  return (
    <>
      <Facts
        facts={{
          Finding: FINDINGS[finding].label,
          Evidence: evidenceOf(item),
          Confidence: (
            <>
              <span className="badge" data-tone={CONFIDENCES[confidence].tone}>
                {confidence}
              </span>{' '}
              {CONFIDENCES[confidence].meaning}
            </>
          ),
          'Unused since': unusedSince ? <Time at={unusedSince} inline /> : 'The log does not show that.',
          Created: createdAt && <Time at={createdAt} inline />,
          Storage: storageBytes !== null && `${formatBytes(storageBytes)}. Sexton cannot restore the data.`,
        }}
      />
      <section className="part">
        <h3>Clean up with a rule</h3>
        <p>
          {suggestion?.isGeneral
            ? 'A rule can find this object, and others like it from now on.'
            : 'No rule can check this sort of finding, so the draft names this one object. You may as well delete it by hand.'}{' '}
          The draft is a dry run, which deletes nothing.
        </p>
        <div className="row">
          <DraftLink item={item} className="button primary" />
        </div>
      </section>
      <section className="part">
        <h3>Or delete it by hand</h3>
        <Command label="The command that deletes it" words={['kubectl', 'delete', ...target]} />
      </section>
      <section className="part">
        <h3>Or keep it</h3>
        <p>With this mark it is no longer listed here, and no rule deletes it.</p>
        <Command
          label="The command that keeps it"
          words={['kubectl', 'annotate', '--overwrite', ...target, 'sexton.dev/keep=true']}
        />
      </section>
    </>
  );
}
