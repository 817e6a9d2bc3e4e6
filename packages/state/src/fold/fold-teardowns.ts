import { addressOf, DEAD_WEBHOOK, type DecisionOf, nameOf, type RecordOf } from '@sexton/model';
import type { Row } from '../tables/tables.ts';
import { epochOf, replaceRow, type Tables } from '../tables/view.ts';
import { stepOf, teardownAt, usersIn } from '../teardowns.ts';

export function foldTeardown(tables: Tables, { entry, position, at }: RecordOf<'teardown'>): void {
  const { by, sources, inputDigest, resumes, consent, listedAt, survey, plan } = entry;
  if (resumes !== null) updateTeardown(tables, resumes, { endedAs: 'resumed' });
  tables.set('teardowns', String(position), [
    {
      position,
      at,
      epoch: epochOf(tables),
      by,
      sources,
      inputDigest,
      protection: survey.protection,
      namedKinds: [...new Set(survey.wanted.map(({ kind }) => kind))].sort(),
      consent,
      accounted: [...plan.extras, ...plan.dependents].map(({ uid }) => uid),
      wave: null,
      listedAt,
      endedAs: null,
    },
  ]);
  const users = usersIn(survey);
  const installations = new Map(survey.wanted.map((each) => [addressOf(each), each.belongsTo]));
  for (const step of plan.steps) {
    const { uid, action, reason, detail, wave } = step;
    if (uid === null) continue;
    const row = {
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
    };
    replaceRow(tables, 'teardown_steps', uid, ({ teardown }) => teardown === position, row);
  }
}

export function foldWave(
  tables: Tables,
  { entry: { teardown, wave, lookAround, deadWebhooks } }: RecordOf<'teardown-wave'>,
): void {
  updateTeardown(tables, teardown, { wave, ...(lookAround && { listedAt: lookAround.listedAt }) });
  for (const { uid, ...hold } of lookAround?.holds ?? []) updateStep(tables, teardown, uid, { hold });
  for (const uid of deadWebhooks) updateStep(tables, teardown, uid, { wave, ...DEAD_WEBHOOK });
}

export function foldStepDecision(tables: Tables, entry: DecisionOf<'teardown'>): void {
  const { teardown, target, action, reason, detail } = entry;
  if (action === 'hold') updateStep(tables, teardown, target.uid, { hold: { reason, detail } });
}

export function foldTeardownEnd(
  tables: Tables,
  { entry: { teardown, result, outcomes } }: RecordOf<'teardown-ended'>,
): void {
  if (teardownAt(tables, teardown)?.endedAs === null) updateTeardown(tables, teardown, { endedAs: result });
  for (const { uid, ...ending } of outcomes) updateStep(tables, teardown, uid, ending);
}

function updateTeardown(tables: Tables, position: number, change: Partial<Row<'teardowns'>>): void {
  const known = teardownAt(tables, position);
  if (known) tables.set('teardowns', String(position), [{ ...known, ...change }]);
}

function updateStep(
  tables: Tables,
  teardown: number,
  uid: string,
  change: Partial<Row<'teardown_steps'>>,
): void {
  const known = stepOf(tables, teardown, uid);
  if (known) replaceRow(tables, 'teardown_steps', uid, (row) => row === known, { ...known, ...change });
}
