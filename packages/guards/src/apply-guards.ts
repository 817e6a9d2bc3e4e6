import { type BlastRadius, type Evidence, type Finding, isApprovable } from '@sexton/model';
import { type Candidate, isWaived, previousVerdict } from './candidate.ts';
import {
  clockSkew,
  keepMark,
  liveController,
  overBudget,
  paused,
  protectedObject,
  recreated,
  staleView,
  takesProtected,
  unconfirmed,
  unknownRadius,
} from './checks.ts';
import { type Confirmation, confirmByLists } from './confirming-lists.ts';
import { toHold } from './describe-objection.ts';
import { type MeasuredRadius, measureBlastRadius } from './radius/blast-radius.ts';

type Hold = ReturnType<typeof toHold>;

/**
 * Checks the guards once an object's grace period has begun, or once only an approval is needed for it to begin.
 * The verdict lists every objection, so that one approval can answer them all.
 */
export function applyGuards(subject: Candidate, finding: Finding): Finding {
  const awaitsApproval = finding.action === 'hold' && isApprovable(finding.reason);
  if (!finding.since && !awaitsApproval) return finding;

  const own = keepMark(subject) ?? protectedObject(subject);
  if (own) return hold(subject, finding, [toHold(own)]);
  const measurement = measureBlastRadius(subject, finding.since);
  const confirmation = confirmByLists(
    subject.view,
    { rule: subject.rule, object: subject.object, link: finding.link },
    finding.since,
  );
  const measured = Object.assign({}, finding, { radius: withListsOf(confirmation, measurement.radius) });
  const taken = takesProtected(measurement);
  if (taken) return hold(subject, measured, [toHold(taken)]);

  const objections = [
    finding.doubt,
    liveController(subject),
    recreated(subject, finding),
    overBudget(subject, finding),
    paused(subject),
    staleView(subject, finding),
    clockSkew(subject),
    unknownRadius(measurement),
    unconfirmed(confirmation),
  ].flatMap((objection) => (objection ? toHold(objection) : []));
  const ownHold = awaitsApproval ? [{ reason: finding.reason, detail: finding.detail }] : [];
  const [first, ...others] = [...ownHold, ...objections].filter(
    ({ reason }) => !isWaived(subject, finding.link, reason),
  );
  const approval = previousVerdict(subject, finding.link)?.approval;
  const cited: Finding = approval
    ? { ...measured, evidence: [...(finding.evidence ?? []), { role: 'approval', position: approval }] }
    : measured;
  return first ? hold(subject, cited, [first, ...others]) : proceed(cited, measurement, confirmation);
}

/** The gate goes by the oldest of all the lists that a deletion rests on. */
function withListsOf({ relied }: Confirmation, radius: BlastRadius): BlastRadius {
  if (relied.length === 0) return radius;
  const [listedAt = null] = [...relied.map(({ at }) => at), radius.listedAt ?? []].flat().sort();
  return { ...radius, listedAt };
}

function hold({ rule }: Candidate, finding: Finding, objections: readonly [Hold, ...Hold[]]): Finding {
  const { link, since, radius, evidence = [] } = finding;
  const cause = finding.action === 'hold' ? [] : [finding.detail];
  const holds = objections.map(({ reason }) => reason);
  const advice =
    rule.spec.mode === 'Enforce' && holds.some((reason) => isApprovable(reason))
      ? [`To have it deleted, run "sexton approve" with its uid, or with --rule ${rule.name}.`]
      : [];
  return {
    action: 'hold',
    reason: objections[0].reason,
    detail: [...cause, ...objections.map(({ detail }) => detail), ...advice].join(' '),
    holds,
    link,
    since,
    radius,
    needsList: objections.some(({ needsList }) => needsList),
    evidence: [...evidence, ...objections.flatMap((objection) => objection.evidence ?? [])],
  };
}

function proceed(finding: Finding, measurement: MeasuredRadius, confirmation: Confirmation): Finding {
  const [missing, relied] = [
    [...measurement.missing, ...confirmation.missing],
    [...measurement.relied, ...confirmation.relied],
  ];
  if (finding.action !== 'delete' || missing.length + relied.length === 0) return finding;
  const evidence: Evidence[] = [...(finding.evidence ?? [])];
  if (missing.length > 0) {
    const detail = `${finding.detail} Sexton is ${confirmation.missing.length > 0 ? 'confirming that with live lists' : 'listing what would go with it'}.`;
    return { ...finding, action: 'wait', reason: 'listing', detail, needsList: true, evidence };
  }
  for (const position of new Set(relied.map((list) => list.position).sort((a, b) => a - b)))
    evidence.push({ role: 'list', position });
  return { ...finding, evidence };
}
