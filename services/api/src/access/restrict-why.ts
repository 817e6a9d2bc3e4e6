import type { RecordSource } from '@sexton/engine';
import {
  compact,
  decodeRecord,
  type Entry,
  isDecisionOf,
  isOfGeneration,
  isRecordOf,
  type LogRecord,
  type Reason,
  subjectOf,
} from '@sexton/model';
import { describeMechanism, type EvidenceItem, headlineOf, type Why } from '@sexton/queries';
import { restrictBlockers } from './restrict-blockers.ts';
import { restrictReferrers } from './restrict-referrers.ts';
import { allPass, filterBy, type Named, type Rights } from './rights.ts';
import { redactCaveats, redactDeletion, redactWrite, WITHHELD } from './withheld.ts';

/** The details of these name no object but the target and what it is linked to. */
const PLAIN_REASONS: readonly Reason[] = [
  'trigger-alive',
  'not-expired',
  'in-use',
  'recently-used',
  'use-unknown',
  'never-used',
  'wanted-again',
  'let-go',
  'no-longer-matches',
  'rule-removed',
  'trigger-unseen',
  'grace',
  'confirming',
  'listing',
  'keep',
  'protected',
  'paused',
  'budget',
  'clock-skew',
  'ttl-invalid',
  'condition-error',
  'condition-redacted',
  'trigger-never-seen',
  'trigger-replaced',
  'kind-blind',
  'trigger-gone',
  'expired',
  'trigger-terminating',
  'trigger-unmatched',
  'not-generated',
  'rule-deleted',
  'rule-missing',
];

/** All the objects that a record's sentence can name; null if that could be any. */
function namedIn(entry: Entry, cited: readonly LogRecord[]): readonly Named[] | null {
  switch (entry.type) {
    case 'observed':
    case 'gone':
    case 'read':
      return [entry];
    case 'attempt':
      return [{ ...entry.target, uid: entry.uid }];
    case 'decision': {
      if (entry.controller !== 'cleanup') return null;
      if (![entry.reason, ...entry.holds].every((reason) => PLAIN_REASONS.includes(reason))) return null;
      // A link by name does not say which object of that name the decision was about. Its evidence does.
      const positions = entry.evidence.flatMap(({ role, position }) => (role === 'trigger' ? position : []));
      const triggers = cited
        .filter((record) => isRecordOf(record, 'observed', 'gone'))
        .flatMap((record) => (positions.includes(record.position) ? record.entry : []));
      return compact<Named>([entry.target, entry.link?.trigger, ...triggers]);
    }
    case 'outcome':
      return entry.failure ? null : [];
    case 'rule':
    case 'clock':
      return [];
    default:
      return null;
  }
}

/** A record about the object itself is always listed, if only by its codes. */
function inBrief(entry: Entry): string {
  const verdict = 'action' in entry ? `${entry.action} (${entry.reason})` : 'result' in entry && entry.result;
  return verdict ? `The ${entry.type} was ${verdict}. ${WITHHELD}` : WITHHELD;
}

/** An explanation with all that concerns hidden objects taken out. Its prose is made afresh from what is left. */
export async function restrictWhy(why: Why, log: RecordSource, rights: Rights): Promise<Why> {
  const sees = (object: Named): Promise<boolean> => rights.may('get', object);
  const positions = why.evidence.map(({ position }) => position);
  const records = (await log.records({ positions, limit: positions.length })).map(decodeRecord);
  const evidence: EvidenceItem[] = [];
  let isDetailPlain = false;
  for (const { entry, position, at } of records) {
    const [item, named] = [why.evidence.find((each) => each.position === position), namedIn(entry, records)];
    const isPlain = named !== null && (await allPass(named, (each) => sees({ ...each, at })));
    if (item && (isPlain || subjectOf(entry) === why.uid) && !isOfGeneration(entry))
      evidence.push(isPlain ? item : { ...item, summary: inBrief(entry) });
    isDetailPlain ||= isPlain && entry.type === 'decision' && entry.detail === why.detail;
  }

  const visible = await Promise.all(why.causes.map(sees));
  const anonymous = (teardown: Why['teardown']): Why['teardown'] =>
    teardown && { ...teardown, sources: [], detail: WITHHELD };
  const causes = why.causes
    .slice(0, [...visible, false].indexOf(false))
    .map((cause) => ({ ...cause, teardown: anonymous(cause.teardown) }));
  const isRootsActor = why.actor?.position === why.causes.at(-1)?.actor?.position;
  const actor = isRootsActor && causes.length < why.causes.length ? null : why.actor;
  const { detail } = isDetailPlain ? why : redactDeletion(why);
  const decision = records
    .map(({ entry }) => entry)
    .filter((entry) => isDecisionOf(entry, 'cleanup'))
    .findLast(({ target, rule }) => target.uid === why.uid && rule === why.rule);
  const cause = why.rule
    ? `the rule ${why.rule}`
    : why.teardown && (why.state !== 'terminating' || why.actor?.source === 'teardown')
      ? 'a teardown'
      : null;
  const isDryRun = why.state === 'pending' && decision?.mode === 'DryRun';
  const headline = headlineOf(why, {
    cause,
    isDryRun,
    causes,
    // To say so only where nothing is hidden would tell where something is.
    isChainWhole: false,
    actor,
    detail: why.reason === 'watched' ? '' : detail,
  });
  const found = why.mechanismDetail;
  const mechanism = found && (await allPass([found.object, ...found.evidence], sees)) ? found : null;
  return {
    ...redactCaveats(why),
    detail,
    summary: mechanism ? `${headline} ${describeMechanism(why.uid, mechanism)}` : headline,
    mechanism: found?.object.uid === why.uid || mechanism ? why.mechanism : null,
    mechanismDetail: mechanism,
    blockers: await restrictBlockers(why.blockers, sees),
    blastRadius: null,
    owners: await filterBy(why.owners, sees),
    ...(await restrictReferrers(why, sees)),
    causes,
    causesTruncated: why.causesTruncated && causes.length === why.causes.length,
    generatedBy: why.generatedBy && (await sees(why.generatedBy.trigger)) ? why.generatedBy : null,
    writes: (await filterBy(why.writes, async (item) => (await sees(item)) && sees(item.trigger))).map(
      redactWrite,
    ),
    teardown: anonymous(why.teardown),
    actor,
    evidence,
  };
}
