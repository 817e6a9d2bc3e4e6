import type { Snapshot } from '@sexton/engine';
import { describePause, type Reason } from '@sexton/model';
import type { Row } from '@sexton/state';
import type { StatusProblem } from './report.ts';
import { nounOf } from './rule-noun.ts';

/** Holds that mean that something is wrong with an object, and will not pass by themselves. */
const REPORTED_HOLDS: Partial<Record<Reason, string>> = {
  recreated: 'that something keeps creating again',
  'ttl-invalid': 'whose TTL cannot be read',
  'blast-radius-unknown': 'whose dependents cannot be listed',
  budget: 'since it went over its budget',
  'rule-missing': 'that it made, since it has gone missing',
};

export async function noticesOf(
  snapshot: Snapshot,
  pause: Omit<Row<'pauses'>, 'position'> | undefined,
  rules: readonly Row<'rules'>[],
): Promise<StatusProblem[]> {
  const notices: StatusProblem[] = [];
  if (pause?.by.via === 'self') {
    notices.push({
      code: 'paused',
      message: describePause(pause),
      next: 'Wait until Sexton runs and is healthy, read "sexton deletions --state held", and then run "sexton resume".',
    });
  } else if (pause) {
    notices.push({
      code: 'paused',
      message: `${pause.by.username} paused all writes at ${pause.at}${pause.note === null ? '.' : `: ${pause.note}`}`,
      next: 'Run "sexton resume".',
    });
  }
  notices.push(...(await unknownKinds(snapshot)));
  const where = { state: 'held', reason: { in: Object.keys(REPORTED_HOLDS) } };
  const held = await snapshot.tally('deletions', ['rule', 'reason'], where);
  for (const rule of rules) {
    const { name, trip } = rule;
    for (const [reason, description] of Object.entries(REPORTED_HOLDS)) {
      const count = held.find((row) => row.rule === name && row.reason === reason)?.count ?? 0;
      if (count === 0 && !(reason === 'budget' && trip !== null)) continue;
      notices.push({
        code: reason,
        message: `The ${nounOf(rule)} ${name} holds ${count} ${count === 1 ? 'object' : 'objects'} ${description}.`,
        next: nextStep(reason, name, nounOf(rule)),
      });
    }
  }
  return notices;
}

function nextStep(reason: string, rule: string, noun: string): string {
  const approve = `run "sexton approve --rule ${rule}"`;
  if (reason === 'budget') return `If the ${noun} is right, ${approve}. If not, correct or remove it.`;
  if (reason === 'rule-missing') return `To keep them, put the ${noun} back. To delete them, ${approve}.`;
  return `Run "sexton deletions --state held --rule ${rule}", and "sexton why" on one of them.`;
}

/** A flag may name a kind that is yet to come, but so does one that is misspelt. */
async function unknownKinds(snapshot: Snapshot): Promise<StatusProblem[]> {
  const [cluster] = await snapshot.select('cluster');
  if (!cluster) return [];
  const known = new Set((await snapshot.select('kinds')).map(({ kind }) => kind));
  const named = {
    '--protect': cluster.protection.protect.flatMap(({ kind }) => kind ?? []),
    '--redact': cluster.redactedFields.map(({ kind }) => kind),
    '--watch': cluster.watch ?? [],
    '--ignore': cluster.ignore,
  };
  return Object.entries(named).flatMap(([flag, kinds]) =>
    [...new Set(kinds)]
      .filter((kind) => !known.has(kind))
      .map((kind) => ({
        code: 'kind-unknown',
        message: `${flag} names "${kind}", and Sexton has never seen such a kind in this cluster.`,
        next: 'Check its spelling. If it is right, the flag applies as soon as the kind is installed.',
      })),
  );
}
