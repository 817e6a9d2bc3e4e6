import type { Snapshot } from '@sexton/engine';
import { FINALIZER_SLOT, groupBy, type Instant, identityOf } from '@sexton/model';
import { attemptIn, objectNamed, type Row, ruleNamed, type View, verdictOn } from '@sexton/state';
import type { Report } from './correlator.ts';

/** Of more than this at once, the rest get no Event of their own. */
export const MAX_REPORTS = 1000;

/** An Event about an Event would give a rule that matches Events more to do, for ever. */
const EVENT_KINDS = ['Event', 'Event.events.k8s.io'];

interface News extends Report {
  readonly rule: string;
}

/** Each reason, and the words for it on the rule. */
const ON_THE_RULE: Readonly<Record<string, string>> = {
  DeletionScheduled: 'Will delete',
  DryRunDeletion: 'Would delete',
  DeletionHeld: 'Holds',
  DeletionFailed: 'Cannot delete',
  DeletionWithdrawn: 'Will no longer delete',
  Deleted: 'Deleted',
  Generated: 'Keeps objects for',
  GenerationHeld: 'Has stopped at',
  GenerationFailed: 'Cannot write for',
};

/**
 * What has happened since a position and a time, for the rules first and then for each object. Whoever may read
 * a namespace's Events reads these, so a message has only codes, and names nothing in another namespace.
 */
export async function reportsSince(
  snapshot: Snapshot,
  { position, at }: { position: number; at: Instant },
): Promise<Report[]> {
  const where = { position: { above: position }, rule: { above: '' } };
  const transitions = await snapshot.select('transitions', {
    where,
    orderBy: 'position',
    limit: 10 * MAX_REPORTS,
  });
  const writes = [
    ...(await snapshot.select('writes', {
      where: { state: { in: ['in-place', 'held'] }, decision: { above: position } },
      limit: 10 * MAX_REPORTS,
    })),
    ...(await snapshot.select('writes', {
      where: { state: 'failing', at: { above: at } },
      limit: MAX_REPORTS,
    })),
  ];
  if (transitions.length + writes.length === 0) return [];
  return snapshot.evaluate((view) => {
    const news = [
      ...transitions.flatMap((row) => ofDeletion(view, row)),
      ...writes.flatMap((row) => ofWrite(view, row)),
    ].filter(({ about }) => !EVENT_KINDS.includes(about.kind));
    return [...onRules(view, news), ...news.slice(0, MAX_REPORTS)];
  });
}

function ofDeletion(view: View, row: Row<'transitions'>): News[] {
  const { uid, state, reason: cause } = row;
  const rule = row.rule ?? '';
  const say = (type: Report['type'], reason: string, words: string): News[] => [
    {
      about: identityOf(row),
      rule,
      type,
      reason,
      message: `The rule ${rule} ${words}. See "sexton why ${uid}".`,
    },
  ];
  if (state === 'pending' && cause === 'grace') {
    const verdict = verdictOn(view, uid, rule);
    const isAhead = verdict?.mode === 'Enforce' && verdict.reason === 'grace';
    return isAhead ? say('Warning', 'DeletionScheduled', `will delete it at ${verdict.wakeAt}`) : [];
  }
  if (state === 'dry-run')
    return say('Normal', 'DryRunDeletion', `would delete it (${cause}), were this not a dry run`);
  if (state === 'held') return say('Warning', 'DeletionHeld', `is held back from deleting it (${cause})`);
  if (state === 'failing') return say('Warning', 'DeletionFailed', `cannot delete it (${cause})`);
  if (state === 'withdrawn')
    return say('Normal', 'DeletionWithdrawn', `will not delete it after all (${cause})`);
  return state === 'deleted' || state === 'presumed-deleted'
    ? say('Normal', 'Deleted', `deleted it (${cause})`)
    : [];
}

function ofWrite(view: View, row: Row<'writes'>): News[] {
  const { trigger, target, rule, state, slot } = row;
  const what = target.uid === trigger.uid ? 'it' : `a ${target.kind} for it`;
  const say = (type: Report['type'], reason: string, words: string): News[] => [
    {
      about: trigger,
      rule,
      type,
      reason,
      message: `The rule ${rule} ${words}. See "sexton why ${trigger.uid}".`,
    },
  ];
  if (state === 'held') return say('Warning', 'GenerationHeld', `has stopped at ${what} (${row.reason})`);
  if (state === 'failing')
    return say(
      'Warning',
      'GenerationFailed',
      `cannot write ${what} (${attemptIn(view, trigger.uid, slot)?.failure})`,
    );
  return slot === FINALIZER_SLOT || target.uid === trigger.uid
    ? []
    : say('Normal', 'Generated', `has put ${what} in place`);
}

/** One for each rule in the cluster and each reason, however many objects that is about. */
function onRules(view: View, news: readonly News[]): Report[] {
  return [...groupBy(news, ({ rule, reason }) => `${rule}/${reason}`).values()].flatMap(
    ([first, ...others]) => {
      const rule = ruleNamed(view, first.rule);
      const object =
        rule?.source === 'cluster' &&
        objectNamed(view, { kind: rule.ruleKind, namespace: '', name: rule.name });
      if (!object || object.goneAt) return [];
      const count = new Set([first, ...others].map(({ about }) => about.uid)).size;
      const what = count === 1 ? 'object' : 'objects';
      return {
        about: identityOf(object),
        type: first.type,
        reason: first.reason,
        message: `${ON_THE_RULE[first.reason]} ${count} ${what}.`,
      };
    },
  );
}
