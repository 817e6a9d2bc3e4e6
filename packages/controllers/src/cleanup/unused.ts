import {
  blindTo,
  type Candidate,
  isGroupWorthListing,
  isWaived,
  scopesTakenEmpty,
  toHold,
} from '@sexton/guards';
import {
  describeObject,
  durationMs,
  elapsedMs,
  type Finding,
  hold,
  type Instant,
  latest,
  none,
  plus,
  splitKind,
  standingUseOf,
  type UnusedSource,
} from '@sexton/model';
import {
  coverageOf,
  definitionOf,
  hiddenReferrerOf,
  kindNamed,
  type Row,
  referrersOf,
  rowOf,
  type View,
  WHOLE,
} from '@sexton/state';
import { dueSince, noticedAt } from './due.ts';

/** Sexton lists a kind within this of its CRD's creation. */
const DISCOVERY_MS = 60_000;

/** `when.unused`: something referred to the object, and nothing has for a time in which Sexton would have seen it. */
export function findUnused(subject: Candidate, { for: period }: UnusedSource): Finding {
  const { view, object, body, rule, time } = subject;
  const use = standingUseOf(object, body);
  if (use) return none('in-use', `It is ${use}.`);
  if (referrersOf(view, object).length > 0) return none('in-use', 'Something refers to it.');
  const hidden = hiddenReferrerOf(view, object);
  if (hidden) return none('use-unknown', `${describeObject(hidden)} has a redacted field that may name it.`);

  const scopes = scopesTakenEmpty(view, { rule, object, link: null }).map((scope) => ({
    ...scope,
    coverage: coverageOf(view, scope),
  }));
  const blind = scopes.find(({ coverage }) => coverage?.state === 'blind')?.coverage;
  if (blind) return { action: 'hold', ...toHold(blindTo(blind)) };

  const { lastUse, lastUsePosition, firstSeenAt } = object;
  const from = latest(lastUse?.at ?? firstSeenAt, rowOf(view, 'cluster', WHOLE)?.gapEndedAt);
  const unusedSince = scopes.reduce(
    (since, { coverage }) => (coverage ? afterBreak(view, coverage, since) : since),
    from,
  );
  const metAt = plus(unusedSince, durationMs(period));
  if (time < metAt) {
    const detail = `Nothing has been seen to refer to it since ${unusedSince}. It counts as unused at ${metAt}.`;
    return { action: 'none', reason: 'recently-used', detail, wakeAt: metAt };
  }
  const unlisted = scopes.find(({ coverage }) => !coverage?.unbrokenSince || coverage.lost);
  if (unlisted)
    return none(
      'use-unknown',
      `A ${unlisted.kind} could refer to it, and Sexton does not see that kind ${unlisted.namespace ? 'there' : 'in the whole cluster'}.`,
    );
  const group = undiscoveredGroupIn(view);
  if (group !== undefined)
    return none(
      'use-unknown',
      `Discovery fails for ${group}, so a kind that Sexton does not know could refer to it.`,
    );

  const fact = `Nothing has referred to it for ${period}.`;
  if (!lastUse && !isWaived(subject, null, 'never-used'))
    return hold(
      'never-used',
      `${fact} But Sexton never saw it in use, and a program may read it through the API.`,
    );
  const last = lastUse ? ` The last was ${describeObject(lastUse.by)}, until ${lastUse.at}.` : '';
  const evidence = lastUsePosition === null ? [] : [{ role: 'referrer', position: lastUsePosition } as const];
  return { ...dueSince(subject, noticedAt(subject, metAt), 'unused', fact + last), evidence };
}

/** A group of which some kind is served is judged by that kind's watch. */
function undiscoveredGroupIn(view: View): string | undefined {
  const isKnown = (group: string): boolean =>
    view.rows('kinds', WHOLE).some(({ kind, served }) => served && splitKind(kind).group === group);
  return rowOf(view, 'cluster', WHOLE)?.discoveryFailures.find(
    ({ group }) => isGroupWorthListing(group, []) && !isKnown(group),
  )?.group;
}

/** A referrer can have come and gone unseen in a break, so the count starts again. A new kind had no objects before. */
function afterBreak(view: View, { kind, unbrokenSince }: Row<'coverage'>, since: Instant): Instant {
  if (!unbrokenSince || unbrokenSince <= since) return since;
  const info = kindNamed(view, kind);
  const definedAt = info && definitionOf(view, info)?.createdAt;
  return definedAt && definedAt > since && elapsedMs(definedAt, unbrokenSince) < DISCOVERY_MS
    ? since
    : unbrokenSince;
}
