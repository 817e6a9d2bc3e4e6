import type { ReactNode } from 'react';
import { useStatus } from '../api/use-status.ts';
import { countIn } from '../widgets/counts.ts';
import { Empty } from '../widgets/notes.tsx';
import { PageHead } from '../widgets/page.tsx';
import { PauseSwitch } from './pause-switch.tsx';
import { DryRunHolds, Wave } from './wave.tsx';

export function Held(): ReactNode {
  const { status, mayViewAll } = useStatus();
  if (!status) return null;
  const held = status.open.filter(({ state }) => state === 'held');
  const names = new Set([
    ...held.flatMap(({ rule }) => rule ?? []),
    ...status.rules.flatMap(({ name, budget, mode }) => (budget?.tripped && mode === 'Enforce' ? name : [])),
  ]);
  // By name, so that a card and its button do not move as the counts change.
  const sorted = [...names].sort();
  const enforced = sorted.filter((name) => !status.dryRunRules.includes(name));
  const rehearsed = sorted.filter((name) => status.dryRunRules.includes(name));
  return (
    <>
      <PageHead title="Held" aside={<PauseSwitch status={status} holders={enforced} />}>
        What the rules would delete, and a guard holds back.
        {!mayViewAll && ' This shows only objects that you may get.'}
      </PageHead>
      {enforced.length === 0 && (
        <div className="card">
          <Empty title={mayViewAll ? 'Nothing is held.' : 'Nothing that you may see is held.'}>
            When a rule goes over its budget, or meets something kept, it waits here.
          </Empty>
        </div>
      )}
      {enforced.map((name) => (
        <Wave key={name} name={name} rule={status.rules.find((rule) => rule.name === name)} />
      ))}
      {rehearsed.map((name) => (
        <DryRunHolds key={name} rule={name} count={countIn(held, ({ rule }) => rule === name)} />
      ))}
    </>
  );
}
