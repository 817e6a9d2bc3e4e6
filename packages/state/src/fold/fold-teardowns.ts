import { addressOf, DEAD_WEBHOOK, type DecisionOf, nameOf, type RecordOf } from '@sexton/model';
import type { Row } from '../tables/tables.ts';
import { epochOf, putRow, type Tables, updateRow } from '../tables/view.ts';
import { stepOf, teardownAt, usersIn } from '../teardowns.ts';

export function foldTeardown(tables: Tables, { entry, position, at }: RecordOf<'teardown'>): void {
  const { by, sources, inputDigest, resumes, consent, listedAt, survey: input, plan } = entry;
  if (resumes !== null) updateRow(tables, 'teardowns', String(resumes), { endedAs: 'resumed' });
  putRow(tables, 'teardowns', {
    position,
    at,
    epoch: epochOf(tables),
    by,
    sources,
    inputDigest,
    protection: input.protection,
    namedKinds: [...new Set(input.wanted.map(({ kind }) => kind))].sort(),
    consent,
    accounted: [...plan.extras, ...plan.dependents].map(({ uid }) => uid),
    wave: null,
    listedAt,
    endedAs: null,
  });
  const users = usersIn(input);
  const installations = new Map(input.wanted.map((each) => [addressOf(each), each.belongsTo]));
  for (const step of plan.steps) {
    const { uid, action, reason, detail, wave } = step;
    if (uid === null) continue;
    putRow(tables, 'teardown_steps', {
      uid,
      teardown: position,
      address: addressOf(step),
      action,
      reason,
      detail,
      wave,
      neededBy: users.get(addressOf(step)) ?? [],
      belongsTo: installations.get(addressOf(step)) ?? null,
      hold: null,
      outcome: null,
      ...nameOf(step),
    });
  }
}

export function foldWave(tables: Tables, { entry }: RecordOf<'teardown-wave'>): void {
  const { teardown, wave, lookAround: relisting, deadWebhooks } = entry;
  updateRow(tables, 'teardowns', String(teardown), {
    wave,
    ...(relisting && { listedAt: relisting.listedAt }),
  });
  for (const { uid, ...hold } of relisting?.holds ?? []) updateStep(tables, teardown, uid, { hold });
  for (const uid of deadWebhooks) updateStep(tables, teardown, uid, { wave, ...DEAD_WEBHOOK });
}

export function foldStepDecision(tables: Tables, entry: DecisionOf<'teardown'>): void {
  const { teardown, target, action, reason, detail } = entry;
  if (action === 'hold') updateStep(tables, teardown, target.uid, { hold: { reason, detail } });
}

export function foldTeardownEnd(tables: Tables, { entry }: RecordOf<'teardown-ended'>): void {
  const { teardown, result, outcomes } = entry;
  if (teardownAt(tables, teardown)?.endedAs === null)
    updateRow(tables, 'teardowns', String(teardown), { endedAs: result });
  for (const { uid, ...ending } of outcomes) updateStep(tables, teardown, uid, ending);
}

function updateStep(
  tables: Tables,
  teardown: number,
  uid: string,
  change: Partial<Row<'teardown_steps'>>,
): void {
  const known = stepOf(tables, teardown, uid);
  if (known) putRow(tables, 'teardown_steps', { ...known, ...change });
}
