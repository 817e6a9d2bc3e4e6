import type { ReactNode } from 'react';
import { useAnswer } from '../api/use-answer.ts';
import { Answer } from '../widgets/answer.tsx';
import { Select, TextField } from '../widgets/filter-fields.tsx';
import { PageHead } from '../widgets/page.tsx';
import { useQueryString } from '../widgets/use-query-string.ts';
import { Report } from './report.tsx';
import { DEFAULT_WAIT, WAITS, waitIn } from './waits.ts';
import './stuck.css';

const RENEW_MS = 3000;

export function Stuck(): ReactNode {
  const [query, change] = useQueryString();
  const { namespace, name } = query;
  // An object becomes stuck with time alone, which renews no answer. So the page does the waiting.
  const answer = useAnswer('stuck', { namespace, for: '0s' }, { everyMs: RENEW_MS, keepsLast: true });
  return (
    <>
      <PageHead title="Stuck">
        Objects that were deleted and have not gone, each followed to what blocks it in the end. Nothing here
        changes the cluster.
      </PageHead>
      <search className="card filter-fields">
        <TextField
          name="namespace"
          label="Namespace"
          hint="All"
          value={namespace}
          onType={(typed) => change({ namespace: typed }, true)}
        />
        <TextField
          name="name"
          label="Name contains"
          value={name}
          onType={(typed) => change({ name: typed }, true)}
        />
        <Select
          label="Terminating for"
          options={Object.entries(WAITS).map(([wait, { label }]) => [wait, label])}
          value={waitIn(query)}
          onChoose={(chosen) => change({ for: chosen === DEFAULT_WAIT ? undefined : chosen })}
        />
      </search>
      <Answer to={answer}>{(reply) => <Report {...reply} />}</Answer>
    </>
  );
}
