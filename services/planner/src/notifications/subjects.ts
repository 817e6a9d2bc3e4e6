import type { Snapshot } from '@sexton/engine';
import {
  APPROVABLE_REASONS,
  describePause,
  type Instant,
  identityOf,
  plus,
  type Reason,
  sortedBy,
} from '@sexton/model';
import { rowOf, type Where } from '@sexton/state';
import { counted, MAX_NAMED, type Standing, type Subject } from './topic.ts';

/** Most of these pass by themselves sooner. */
const FAILING_AFTER_MS = 30_000;
const BLIND_AFTER_MS = 15_000;
const STUCK_AFTER_MS = 300_000;

type Wording = (count: number) => Pick<Standing['message'], 'summary' | 'next'>;

/** Some rows of `deletions`, as one topic. */
async function standingOf(
  snapshot: Snapshot,
  topic: string,
  where: Where<'deletions'>,
  say: Wording,
): Promise<Standing[]> {
  const rows = await snapshot.select('deletions', {
    where,
    orderBy: 'position',
    descending: true,
    limit: MAX_NAMED,
  });
  const [latest] = rows;
  if (!latest) return [];
  const count = (await snapshot.tally('deletions', ['state'], where)).reduce(
    (sum, each) => sum + each.count,
    0,
  );
  const [type = '', rule = null] = topic.split('/');
  const message = { type, rule, count, objects: rows.map(identityOf), ...say(count) };
  return [{ topic, upTo: latest.position, horizon: null, grewAt: latest.at, isDue: true, message }];
}

async function enforcedRules(snapshot: Snapshot, where: Where<'deletions'>): Promise<string[]> {
  const found = await snapshot.tally('deletions', ['rule'], where);
  const rules = found.length > 0 ? await snapshot.select('rules') : [];
  return rules.flatMap(({ name, spec }) =>
    spec?.mode === 'Enforce' && found.some(({ rule }) => rule === name) ? name : [],
  );
}

/** These take the place of any other reason for a while, and say nothing of how a deletion will stand after them. */
const PASSING: readonly Reason[] = [
  'paused',
  'kind-blind',
  'clock-skew',
  'unconfirmed',
  'confirming',
  'listing',
];

async function isInDoubt(snapshot: Snapshot, rule: string): Promise<boolean> {
  const where = { state: { in: ['held', 'pending'] }, reason: { in: PASSING }, rule };
  return (await snapshot.select('deletions', { where, limit: 1 })).length > 0;
}

const held: Subject = {
  name: 'held',
  isInDoubt,
  ended: (rule) => `The rule ${rule} no longer waits for an approval.`,
  async find(snapshot) {
    const [where, found] = [{ state: 'held', reason: { in: APPROVABLE_REASONS } }, [] as Standing[]];
    for (const rule of await enforcedRules(snapshot, where)) {
      const say: Wording = (count) => ({
        summary: `The rule ${rule} waits for an approval to delete ${counted(count, 'object')}.`,
        next: `sexton approve --rule ${rule}`,
      });
      found.push(...(await standingOf(snapshot, `held/${rule}`, { ...where, rule }, say)));
    }
    return found;
  },
};

const failing: Subject = {
  name: 'failing',
  isInDoubt,
  ended: (rule) => `The deletions of the rule ${rule} no longer fail.`,
  async find(snapshot, now) {
    const found: Standing[] = [];
    for (const rule of await enforcedRules(snapshot, { state: 'failing' })) {
      const where = { state: 'failing', rule };
      const [oldest] = await snapshot.select('deletions', { where, orderBy: 'position', limit: 1 });
      const say: Wording = (count) => ({
        summary: `The rule ${rule} cannot delete ${counted(count, 'object')} (${oldest?.reason}).`,
        next: `sexton deletions --state failing --rule ${rule}`,
      });
      const isDue = (oldest?.at ?? now) <= plus(now, -FAILING_AFTER_MS);
      found.push(
        ...(await standingOf(snapshot, `failing/${rule}`, where, say)).map((each) => ({ ...each, isDue })),
      );
    }
    return found;
  },
};

const stuck: Subject = {
  name: 'stuck',
  ended: () => 'Nothing is stuck any more.',
  async find(snapshot, now) {
    const where = { state: 'terminating', at: { atMost: plus(now, -STUCK_AFTER_MS) } };
    const found = await standingOf(snapshot, 'stuck', where, (count) => ({
      summary: `${counted(count, 'object')} ${count === 1 ? 'has' : 'have'} been terminating for over ${STUCK_AFTER_MS / 60_000} minutes.`,
      next: 'sexton stuck',
    }));
    // An object joins the topic when it becomes stuck, and not when it begins to terminate.
    return found.map((each) => ({ ...each, grewAt: plus(each.grewAt, STUCK_AFTER_MS) }));
  },
};

const blind: Subject = {
  name: 'blind',
  ended: () => 'Sexton sees every kind again.',
  async find(snapshot, now) {
    // A kind that is being listed again after it was blind is not back yet.
    const rows = (await snapshot.select('coverage', { orderBy: 'position' })).filter(
      ({ lost }) => lost?.as === 'blind',
    );
    const [since] = rows.flatMap(({ lost }) => lost?.at ?? []).sort();
    const grewAt = rows
      .flatMap(({ lost }) => lost?.at ?? [])
      .sort()
      .at(-1);
    if (!since || !grewAt) return [];
    const kinds = [...new Set(rows.map(({ kind }) => kind))].sort();
    const others = kinds.length > MAX_NAMED ? ` and ${kinds.length - MAX_NAMED} more` : '';
    const summary = `Sexton cannot see ${kinds.slice(0, MAX_NAMED).join(', ')}${others}.`;
    const message = {
      type: 'blind',
      rule: null,
      count: kinds.length,
      objects: [],
      summary,
      next: 'sexton status',
    };
    return [
      {
        topic: 'blind',
        upTo: 0,
        horizon: grewAt,
        grewAt,
        isDue: since <= plus(now, -BLIND_AFTER_MS),
        message,
      },
    ];
  },
};

const paused: Subject = {
  name: 'paused',
  ended: () => 'Sexton is no longer paused.',
  find: async (snapshot) =>
    (await snapshot.select('pauses')).map((pause) => ({
      topic: 'paused',
      upTo: pause.position,
      horizon: null,
      grewAt: pause.at,
      isDue: true,
      message: {
        type: 'paused',
        rule: null,
        count: 0,
        objects: [],
        summary: [describePause(pause), pause.by.via !== 'self' && pause.note].filter(Boolean).join(' '),
        next: 'sexton resume',
      },
    })),
};

/** What someone has to look at. */
export const TROUBLES: readonly Subject[] = [held, failing, stuck, blind, paused];

export const DELETIONS: Subject = {
  name: 'deleted',
  find(snapshot, _now, told) {
    const where = {
      state: { in: ['deleted', 'presumed-deleted'] },
      rule: { above: '' },
      position: { above: told?.upTo ?? 0 },
    };
    return standingOf(snapshot, 'deleted', where, (count) => ({
      summary: `Sexton has deleted ${counted(count, 'object')}.`,
      next: 'sexton deletions --state deleted,presumed-deleted',
    }));
  },
};

/** An expiry is news when it comes within the notice, or when it is set or moved to a time that is within it already. */
export function expiringWithin(noticeMs: number): Subject {
  const find: Subject['find'] = async (snapshot, now, told) => {
    const horizon = plus(now, noticeMs);
    const soon = { reason: 'not-expired', mode: 'Enforce', wakeAt: { atLeast: now, atMost: horizon } };
    const rows = await snapshot.select('verdicts', { where: soon, orderBy: 'wakeAt' });
    const news = rows.filter(
      ({ decision, wakeAt }) => decision > (told?.upTo ?? 0) || (wakeAt ?? '') > (told?.horizon ?? ''),
    );
    if (news.length === 0) return [];
    const objects = await snapshot.evaluate((view) =>
      news.slice(0, MAX_NAMED).flatMap(({ uid, wakeAt }) => {
        const object = rowOf(view, 'objects', uid);
        return object && wakeAt ? { ...identityOf(object), expiresAt: wakeAt } : [];
      }),
    );
    const count = new Set(news.map(({ uid }) => uid)).size;
    const summary = `${counted(count, 'object')} will expire by ${news.at(-1)?.wakeAt}, and then be deleted.`;
    const next = 'kubectl annotate KIND/NAME sexton.dev/keep=true';
    const grewAt: Instant = sortedBy(news, ({ at }) => at).at(-1)?.at ?? now;
    const message = { type: 'expiring', rule: null, count, objects, summary, next };
    return [{ topic: 'expiring', upTo: snapshot.head.position, horizon, grewAt, isDue: true, message }];
  };
  return { name: 'expiring', find };
}
