import type { ReactNode } from 'react';
import { useAnswer } from '../api/use-answer.ts';
import { useStatus } from '../api/use-status.ts';
import { Answer } from '../widgets/answer.tsx';
import { Empty } from '../widgets/notes.tsx';
import { PageHead } from '../widgets/page.tsx';
import { useQueryString } from '../widgets/use-query-string.ts';
import { RuleTable } from './rule-table.tsx';
import { Workbench } from './workbench.tsx';
import './rules.css';

const BLANK = `apiVersion: sexton.dev/v1alpha1
kind: CleanupRule
metadata:
  name: old-config-maps
spec:
  match:
    kinds: [ConfigMap]
    namespaces: ["preview-*"]
  when:
    expired: {after: 7d}
`;

export function Rules(): ReactNode {
  const { status } = useStatus();
  const [{ rule }] = useQueryString();
  const manifests = useAnswer('rules', {});
  return (
    <>
      <PageHead title="Rules" />
      <div className="card">
        {status && status.rules.length > 0 ? (
          <RuleTable status={status} chosen={rule} />
        ) : (
          <Empty title="There is no rule, so Sexton only records.">
            Try one below. Then apply it with kubectl, or give it to "sexton run --rules".
          </Empty>
        )}
      </div>
      <Answer to={manifests}>
        {({ items }) => (
          <Workbench
            key={rule}
            original={
              rule === undefined
                ? BLANK
                : (items.find(({ name }) => name === rule)?.yaml ??
                  `# The log has no readable rule of that name. Here is one to start from.\n${BLANK}`)
            }
          />
        )}
      </Answer>
    </>
  );
}
