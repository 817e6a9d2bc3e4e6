import type { Approval } from '@sexton/controls';
import { type ReactNode, useState } from 'react';
import { useStatus } from '../api/use-status.ts';
import { countIn } from '../widgets/counts.ts';
import { Empty } from '../widgets/notes.tsx';
import { PageHead } from '../widgets/page.tsx';
import { Approved } from './approve.tsx';
import { PauseSwitch } from './pause-switch.tsx';
import { DryRunHolds, Wave } from './wave.tsx';

export function Held(): ReactNode {
  const { status } = useStatus();
  const [approval, setApproval] = useState<Approval>();
  if (!status) return null;
  const held = status.open.filter(({ state }) => state === 'held');
  const names = new Set([
    ...held.flatMap(({ rule }) => rule ?? []),
    ...status.rules.flatMap(({ name, budget }) => (budget?.tripped ? name : [])),
  ]);
  const waves = [...names]
    .map((name) => ({
      name,
      rule: status.rules.find((rule) => rule.name === name),
      count: countIn(held, ({ rule }) => rule === name),
    }))
    .sort((a, b) => b.count - a.count || a.name.localeCompare(b.name));
  return (
    <>
      <PageHead title="Held" aside={<PauseSwitch isPaused={status.paused !== null} />}>
        What the rules would delete, and a guard holds back.
      </PageHead>
      {approval && <Approved {...approval} />}
      {waves.length === 0 && (
        <div className="card">
          <Empty title="Nothing is held.">
            When a rule goes over its budget, or meets something kept, it waits here.
          </Empty>
        </div>
      )}
      {waves.map(({ name, rule, count }) =>
        rule && rule.mode !== 'Enforce' ? (
          <DryRunHolds key={name} rule={name} />
        ) : (
          <Wave key={name} rule={name} count={count} budget={rule?.budget ?? null} onApproved={setApproval} />
        ),
      )}
    </>
  );
}
