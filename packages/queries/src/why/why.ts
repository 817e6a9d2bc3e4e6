import { closedDeletionGate, decide } from '@sexton/controllers';
import type { Clock, Snapshot, StoreReader } from '@sexton/engine';
import { opensWithRead } from '@sexton/guards';
import { type DecisionOf, describeObject, type Instant, isRecordOf } from '@sexton/model';
import { ownersOf, type Row, type View } from '@sexton/state';
import type { Actor } from '../actors/actor.ts';
import { deleterOf } from '../actors/deleter.ts';
import { requestTimeOf } from '../actors/find-request.ts';
import { caveatsOf } from '../caveats.ts';
import { type DeletionItem, toItem } from '../deletion-item.ts';
import { type LogStatus, readWithStatus } from '../log-status.ts';
import { describeMechanism, mechanismOf } from '../mechanisms/find-mechanism.ts';
import { toRef } from '../object-ref.ts';
import { describeReferrers, readReferrers } from '../referrers.ts';
import { blockersInLog } from '../stuck/stuck.ts';
import { LateRecords } from './between.ts';
import { causesOf, decisionAt, suspectedOwnerOf } from './causes.ts';
import { departureOf } from './departure.ts';
import { findObject, otherLivesOf } from './find-object.ts';
import { describeRule, type GenerationFacts, generationOf } from './generation.ts';
import { type HeadlineFacts, headlineOf } from './headline.ts';
import type { Why, WhyQuery } from './report.ts';
import { storyOf } from './story.ts';
import { describeTeardown, leftBy, teardownOf } from './teardown.ts';

/** Why an object is gone, or why it is still there, with the records that say so. */
export async function explain(store: StoreReader, clock: Clock, query: WhyQuery): Promise<Why> {
  const { object, decision, headline, remarks, item, facts, now } = await readWithStatus(
    store,
    clock,
    (snapshot, logStatus) => standingOf(snapshot, logStatus, query),
  );
  // How it stands takes one snapshot. What led to that is past, and can take thousands of queries.
  return store.readCommitted(async (snapshot) => {
    const late = new LateRecords(snapshot);
    const { causes, causesTruncated } = await causesOf(snapshot, object, decision, late);
    const deleter = await deleterOf(snapshot, object);
    const actor = deleter ?? causes.at(-1)?.actor ?? null;
    const suspect =
      causes.length === 0 && !actor && !headline.cause && (await suspectedOwnerOf(snapshot, object));
    const found = await mechanismOf(snapshot, object, causes);
    const blockers = await blockersInLog(snapshot, object, now);
    const summary = [
      headlineOf(item, { ...headline, causes, actor, isChainWhole: !causesTruncated && !suspect }),
      found.mechanismDetail && describeMechanism(object.uid, found.mechanismDetail),
      suspect && `Sexton had deleted its owner ${describeObject(suspect)}, which may have taken it.`,
      causesTruncated &&
        `The chain of causes goes on past these ${causes.length}. Ask about the last for the rest.`,
      ...remarks,
    ];
    const story = { summary: summary.filter(Boolean).join(' '), causes, causesTruncated, actor };
    const requestedAt = await knownRequestTimeOf(snapshot, object, deleter, late);
    return { ...item, ...story, requestedAt, ...found, blockers, ...facts };
  });
}

/** An event that came late does not say when the deletion was asked for, but an audit event does. */
async function knownRequestTimeOf(
  snapshot: Snapshot,
  object: Row<'objects'>,
  deleter: Actor | null,
  late: LateRecords,
): Promise<Instant | null> {
  const requestedAt = await requestTimeOf(snapshot, object);
  const start = (await departureOf(snapshot, object))?.start;
  if (requestedAt !== start?.to || !(await late.between(object, start))) return requestedAt;
  return deleter?.source === 'audit' ? deleter.at : null;
}

/** What takes following the log back. */
type Traced =
  | 'summary'
  | 'causes'
  | 'causesTruncated'
  | 'actor'
  | 'requestedAt'
  | 'mechanism'
  | 'mechanismDetail'
  | 'blockers';

interface Standing {
  readonly object: Row<'objects'>;
  readonly decision: DecisionOf<'cleanup'> | undefined;
  readonly item: DeletionItem;
  readonly headline: Pick<HeadlineFacts, 'cause' | 'isDryRun' | 'detail'>;
  /** Sentences that follow the headline. */
  readonly remarks: readonly (string | false | null | undefined)[];
  readonly facts: Omit<Why, keyof DeletionItem | Traced>;
  readonly now: Instant;
}

async function standingOf(snapshot: Snapshot, logStatus: LogStatus, query: WhyQuery): Promise<Standing> {
  const object = await findObject(snapshot, logStatus, query);
  const { uid } = object;
  const [deletion] = await snapshot.select('deletions', { where: { uid } });
  const verdicts = await snapshot.select('verdicts', { where: { uid }, orderBy: 'rule' });
  const { origin, standing, wait, ...generation } = await snapshot.evaluate((view) =>
    generationOf(view, uid, logStatus.now),
  );
  const item = deletion ? toItem(deletion) : aliveItem(object, verdicts[0] ?? standing);
  const decision = await decisionAt(snapshot, deletion ? deletion.decision : verdicts[0]?.decision);
  const late = new LateRecords(snapshot);
  const story = await storyOf(snapshot, uid, object.position, origin, late);
  const end = story.records
    .filter((record) => isRecordOf(record, 'gone'))
    .findLast(({ entry }) => entry.uid === uid);
  const gate =
    deletion?.owedAt &&
    decision &&
    (await snapshot.evaluate((view) => closedDeletionGate(view, decision, logStatus.now)));
  const delay = gate && !opensWithRead(gate) && gate.detail;

  const isDryRun = item.state === 'pending' && decision?.mode === 'DryRun';
  const teardown = await snapshot.evaluate((view) => teardownOf(view, uid));
  const tornDownBy = deletion?.rule === null && deletion.decision !== null ? teardown : null;
  const rule = await snapshot.evaluate((view) => item.rule && describeRule(view, item.rule));
  const cause = tornDownBy ? describeTeardown(tornDownBy) : rule;
  const detail =
    ['teardown', 'watched'].includes(item.reason) || (teardown && item.reason === 'no-rule')
      ? ''
      : item.detail;
  const left = teardown && !tornDownBy && !object.goneAt && leftBy(teardown);
  const facts = {
    ruleVersion: decision?.ruleVersion ?? null,
    holds: item.state === 'held' ? (decision?.holds ?? []) : [],
    ...(await snapshot.evaluate((view) => ({
      // A change in what would go with it is no new decision, so the last one's count can be out of date.
      blastRadius:
        decide(view, uid, logStatus.now).find(({ rule }) => rule === item.rule)?.radius ??
        decision?.radius ??
        null,
      owners: ownerItems(view, object),
      ...readReferrers(view, uid),
    }))),
    ...generation,
    teardown,
    audited: (await snapshot.select('audits', { limit: 1 })).length > 0,
    gap:
      object.goneAt && end && end.entry.evidence !== 'event'
        ? { from: end.entry.notBefore, to: end.at }
        : null,
    between: await late.ofDeletion(deletion),
    evidence: story.evidence,
    evidenceTruncated: story.isTruncated,
    otherLives: await otherLivesOf(snapshot, object, query.among),
    unseen: caveatsOf(logStatus, object.kind, object.firstSeenAt),
  };
  // The evidence of an inferred absence says this already.
  const lateness =
    facts.between?.from &&
    !facts.gap &&
    `Sexton learnt of this after a gap: it happened between ${facts.between.from} and ${facts.between.to}.`;
  return {
    object,
    decision,
    item,
    headline: { cause, isDryRun, detail },
    remarks: [lateness, delay, wait, left, item.rule && item.state !== 'alive' && describeReferrers(facts)],
    facts,
    now: logStatus.now,
  };
}

function ownerItems(view: View, object: Row<'objects'>): Why['owners'] {
  return ownersOf(view, object).map(({ reference, object: owner, state }) => {
    const { ownerUid: uid, ownerKind: kind, ownerName: name, controller } = reference;
    return { ...toRef(owner ?? { uid, kind, namespace: '', name }), controller, state };
  });
}

function aliveItem(object: Row<'objects'>, verdict: GenerationFacts['standing']): DeletionItem {
  const { reason = 'no-rule', detail = 'No rule has anything to say about it.', rule = null } = verdict ?? {};
  return toItem({ ...object, state: 'alive', reason, detail, rule, at: object.changedAt });
}
