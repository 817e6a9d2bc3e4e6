import { Plus } from 'lucide-react';
import { type ReactNode, useMemo } from 'react';
import { Link, Navigate, useLocation } from 'react-router';
import { useAnswer } from '../api/use-answer.ts';
import { useStatus } from '../api/use-status.ts';
import { Answer } from '../widgets/answer.tsx';
import { Empty, Note } from '../widgets/notes.tsx';
import { PageHead } from '../widgets/page.tsx';
import { useQueryString } from '../widgets/use-query-string.ts';
import { Controller } from './controller.tsx';
import { readDrafts } from './drafts.ts';
import { RuleTable } from './rule-table.tsx';
import { draftIn } from './use-draft.ts';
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
  const [{ status }, [query], { key, hash }] = [useStatus(), useQueryString(), useLocation()];
  const manifests = useAnswer('rules', {});
  // With nothing else asked for, the page goes back to the draft that was edited last.
  const isBare = Object.keys(query).length === 0 && draftIn(hash) === undefined;
  const [last] = useMemo(() => (key && isBare ? readDrafts() : []), [key, isBare]);
  if (!status) return null;
  if (last?.rule) return <Navigate replace to={`?${new URLSearchParams({ rule: last.rule })}`} />;
  const { rule = '' } = query;
  const mayViewRules = status.caller?.mayViewRules ?? true;
  return (
    <>
      <PageHead
        title="Rules"
        aside={
          rule && (
            <Link className="button" to="?new=rule">
              <Plus /> New rule
            </Link>
          )
        }
      />
      <div className="card">
        {status.rules.length > 0 && <RuleTable status={status} chosen={rule} />}
        {!mayViewRules ? (
          <Note>
            You may not see {status.rules.length > 0 ? 'every kind of rule' : 'the rules'}. That takes the
            right to get CleanupRules and GenerateRules, which the viewer role has.
          </Note>
        ) : (
          status.rules.length === 0 && (
            <Empty title="There is no rule, so Sexton only records.">
              Try one below. Then apply it with kubectl, or give it to "sexton run --rules".
            </Empty>
          )
        )}
      </div>
      <Answer to={manifests}>
        {({ items }) => {
          const found = items.find(({ name }) => name === rule);
          if (found?.kind === 'Controller') return <Controller name={rule} />;
          const original = rule ? (found?.yaml ?? found?.written ?? '') : BLANK;
          return (
            <>
              {original === '' && (
                <Note tone="held">
                  {found
                    ? `The rule ${rule} could not be read, and the log does not have its text.`
                    : mayViewRules
                      ? `There is no rule named ${rule} now.`
                      : `You may not see the rule ${rule}.`}
                </Note>
              )}
              <Workbench key={rule} rule={rule} original={original} />
            </>
          );
        }}
      </Answer>
    </>
  );
}
