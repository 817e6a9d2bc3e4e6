import { awaitedBy, closedWriteGate } from '@sexton/controllers';
import type { Snapshot } from '@sexton/engine';
import {
  describeObject,
  elapsedMs,
  FINALIZER_SLOT,
  type Instant,
  plus,
  sortedBy,
  type WriteReason,
} from '@sexton/model';
import { attemptIn, type Row, rowOf, ruleNamed, type View } from '@sexton/state';
import { toWriteItem } from '../generated.ts';
import { fromRef, toRef } from '../object-ref.ts';
import type { Status, StatusProblem } from './report.ts';
import { describeRule } from './rule-noun.ts';
import { isAttempting, MAX_FAILING_MS, MAX_IDLE_MS, stalled } from './work.ts';

const MAX_WAITING_NAMED = 20;
/** This many writes in a row with one aim, all of which succeeded, were each undone by something. */
const CONTESTED_STREAK = 6;

const REPORTED_HOLDS: Partial<Record<WriteReason, string>> = {
  'name-taken': 'whose name is taken',
  'template-failed': 'for which it cannot be rendered',
  'reconcile-failed': 'for which its reconcile fails',
  'controller-missing': 'because Sexton was started without that controller',
  immutable: 'whose input has changed, and that it cannot update',
  'source-missing': 'whose source does not exist',
  'source-refuses': 'whose source has not agreed to be copied',
  protected: 'that it could not delete again',
  loop: 'at which it would trigger itself',
  'out-of-view': 'that Sexton does not watch',
};

export interface GenerationStatus extends Pick<Status, 'generation'> {
  readonly problems: StatusProblem[];
  readonly notices: StatusProblem[];
}

export async function generationStatus(snapshot: Snapshot, now: Instant): Promise<GenerationStatus> {
  if ((await snapshot.select('writes', { limit: 1 })).length === 0)
    return { generation: { downstreams: [], waitingCount: 0, waiting: [] }, problems: [], notices: [] };
  const downstreams = await snapshot.tally('writes', ['rule', 'state'], { slot: { above: FINALIZER_SLOT } });
  const { waitingCount, waiting } = await waitingTriggers(snapshot, now);
  return {
    generation: { downstreams, waitingCount, waiting },
    problems: await writeProblems(snapshot, now),
    notices: [...waitingNotices(waiting, waitingCount), ...(await writeNotices(snapshot, now))],
  };
}

/** The triggers whose finalizer should come off, or has been lost sight of, the longest waiting first. */
async function waitingTriggers(
  snapshot: Snapshot,
  now: Instant,
): Promise<Omit<Status['generation'], 'downstreams'>> {
  const wheres = [{ verb: 'release' }, { verb: null, action: { in: ['wait', 'hold'] } }].map((where) => ({
    slot: FINALIZER_SLOT,
    ...where,
  }));
  const rows: Row<'writes'>[] = [];
  let waitingCount = 0;
  for (const where of wheres) {
    rows.push(...(await snapshot.select('writes', { where, orderBy: 'at', limit: MAX_WAITING_NAMED })));
    waitingCount += (await snapshot.tally('writes', ['slot'], where))[0]?.count ?? 0;
  }
  const oldest = sortedBy(rows, ({ at }) => at).slice(0, MAX_WAITING_NAMED);
  const waiting = await snapshot.evaluate((view) =>
    oldest.map((row) => ({
      ...toRef(row.trigger),
      rule: row.rule,
      since: row.at,
      ...causeOfWait(view, row, now),
    })),
  );
  return { waitingCount, waiting };
}

/** What keeps a finalizer on: the release itself, or else the downstream that is furthest from going. */
export function causeOfWait(
  view: View,
  row: Row<'writes'>,
  now: Instant,
): { reason: string; detail: string } {
  if (row.reason !== 'downstreams-remain') {
    const { reason, detail } = toWriteItem(view, row);
    const gate = row.action === 'write' && row.state !== 'failing' && closedWriteGate(view, row, now);
    return gate ? gate : { reason, detail };
  }
  const causes = awaitedBy(view, row.uid).map((identity) => {
    const deletion = rowOf(view, 'deletions', identity.uid);
    const name = describeObject(identity);
    if (ruleNamed(view, identity.rule)?.problem) {
      const detail = `The rule ${identity.rule}, which made ${name}, is not valid. Correct it, or delete it to orphan what it made.`;
      return { rank: 0, reason: 'rule-invalid', detail };
    }
    if (!deletion || deletion.state === 'withdrawn') {
      const slot = view
        .rows('writes', row.uid)
        .find((each) => each.rule === identity.rule && each.slot !== FINALIZER_SLOT);
      const detail = `It waits for ${name}. ${slot?.detail ?? ''}`.trim();
      return { rank: 2, reason: slot?.reason ?? row.reason, detail };
    }
    const detail = `It waits for ${name}, which is ${deletion.state}. ${deletion.detail}`;
    return { rank: deletion.state === 'pending' ? 3 : 1, reason: deletion.reason, detail };
  });
  const { reason, detail } = causes.sort((a, b) => a.rank - b.rank)[0] ?? row;
  return { reason, detail };
}

function waitingNotices(waiting: Status['generation']['waiting'], count: number): StatusProblem[] {
  const [first] = waiting;
  if (!first) return [];
  const others = count > 1 ? ` and ${count - 1} more still have` : ' still has';
  return [
    {
      code: 'triggers-waiting',
      message: `${describeObject(fromRef(first))}${others} Sexton's finalizer. ${first.detail}`,
      next: 'Lift the cause, and the finalizer comes off by itself. "sexton why" on a trigger gives its own.',
    },
  ];
}

async function writeNotices(snapshot: Snapshot, now: Instant): Promise<StatusProblem[]> {
  const where = { state: 'held', reason: { in: Object.keys(REPORTED_HOLDS) } };
  const held = sortedBy(
    await snapshot.tally('writes', ['rule', 'reason'], where),
    (row) => row.rule + row.reason,
  );
  const notices: StatusProblem[] = [];
  for (const { rule, reason, count } of held)
    notices.push({
      code: reason,
      message: `The ${await describeRule(snapshot, rule)} has stopped at ${count} ${count === 1 ? 'object' : 'objects'} ${REPORTED_HOLDS[reason]}.`,
      next: `Run "sexton generated --state held --rule ${rule}".`,
    });
  const fights = { result: 'done', count: { atLeast: CONTESTED_STREAK }, retryAt: { above: now } };
  const [fight] = await snapshot.select('attempts', { where: fights, orderBy: 'position', limit: 1 });
  const [slot] = fight
    ? await snapshot.select('writes', { where: { uid: fight.uid, slot: fight.slot } })
    : [];
  if (fight && slot) {
    notices.push({
      code: 'contested',
      message: `Sexton has written ${describeObject(slot.target)} ${fight.count} times in a row, and something keeps undoing it.`,
      next: `Stop whatever does, or take the field out of the ${await describeRule(snapshot, slot.rule)}. Until then Sexton writes ever more slowly.`,
    });
  }
  return notices;
}

async function writeProblems(snapshot: Snapshot, now: Instant): Promise<StatusProblem[]> {
  const problems: StatusProblem[] = [];
  const [overdue] = await snapshot.select('writes', {
    where: { owedAt: { below: plus(now, -MAX_IDLE_MS) } },
    orderBy: 'owedAt',
    limit: 1,
  });
  if (overdue?.owedAt && !(await isAttempting(snapshot, 'generate', now))) {
    const gate = await snapshot.evaluate((view) => closedWriteGate(view, overdue, now));
    problems.push(
      stalled(`A write to ${describeObject(overdue.target)}`, elapsedMs(overdue.owedAt, now), gate),
    );
  }

  // No retry will make an invalid object valid, so that is a problem at once.
  const failing = await snapshot.select('writes', { where: { state: 'failing' }, orderBy: 'at', limit: 100 });
  const lasting = await snapshot.evaluate((view) =>
    failing.flatMap((row) => {
      const attempt = attemptIn(view, row.uid, row.slot);
      return attempt?.failure === 'invalid' || elapsedMs(row.at, now) > MAX_FAILING_MS
        ? { row, message: attempt?.message }
        : [];
    }),
  );
  for (const { row, message } of lasting.slice(0, 1)) {
    problems.push({
      code: 'writes-failing',
      message: `The ${await describeRule(snapshot, row.rule)} cannot ${row.verb === 'status' ? 'write the status of' : row.verb} ${describeObject(row.target)}. ${message}`,
      next: `Run "sexton generated --state failing", and lift the cause.${row.verb === 'update' ? ' If a field is immutable, delete the object, and it is made anew.' : ''}`,
    });
  }
  return problems;
}
