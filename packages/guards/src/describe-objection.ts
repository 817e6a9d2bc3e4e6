import {
  describeInstallation,
  describeObject,
  describePause,
  type Finding,
  formatDuration,
  type ObjectName,
  type RemovalDoubt,
  type StepReason,
} from '@sexton/model';
import type { KeepCause, Objection, RadiusGap, TeardownObjection } from './objection.ts';

/** The advice differs: a rule can be changed, and a teardown can be run again with other flags. */
type Deleter = 'rule' | 'teardown';

const SKIP_LISTS: Readonly<Record<Deleter, string>> = {
  rule: 'Lift the cause, or name what Sexton should do without in --skip-lists.',
  teardown: 'Lift the cause, or name what to do without in --skip-lists.',
};

const REMOVAL_DOUBTS: Readonly<Record<RemovalDoubt, string>> = {
  'not-loaded': 'A watcher started or took over without the rule in its --rules or --controller.',
  'all-files-gone': 'All the rules of --rules went at once.',
  'crd-removed': 'The rule went with its CRD.',
  unseen: 'Sexton did not see how the rule went.',
};

/** What stands in the way of a deletion, and how to proceed. */
export function describeObjection(objection: TeardownObjection, deleter: Deleter = 'rule'): string {
  switch (objection.reason) {
    case 'keep':
    case 'protected':
      return `It ${describeKeepCause(objection.cause)}.${howToLift(objection.cause, deleter)}`;
    case 'takes-protected': {
      const advice = deleter === 'rule' ? ' If that is to go too, lift its protection.' : '';
      return wouldTake(objection.object, describeKeepCause(objection.cause)) + advice;
    }
    case 'takes-unplanned': {
      const what = objection.isRecreated ? 'has been created again' : 'was not in the plan';
      return `${wouldTake(objection.object, what)} Run the teardown again, for a new plan.`;
    }
    case 'blast-radius-unknown':
      return `Sexton cannot tell what would go with it. ${describeGap(objection.gap, deleter)}`;
    case 'unconfirmed':
      return objection.found
        ? `A live list has ${describeObject(objection.found)}, which says otherwise, and which the watch has yet to show.`
        : `Sexton cannot confirm that, as it cannot list ${objection.kind}: ${objection.failure}`;
    case 'paused':
      return `${describePause(objection.pause)} Run "sexton resume" to go on.`;
    case 'kind-blind':
      return `Sexton cannot see ${objection.kind} at present. Run "sexton status" for the cause.`;
    case 'clock-skew':
      return `${describeOffset(objection.offsetMs)} Nothing expires until one of them is set right.`;
    case 'budget':
      return `The rule ${objection.rule} went over its budget of ${objection.max} ${objection.max === 1 ? 'deletion' : 'deletions'} in ${objection.per}.`;
    case 'recreated':
      return `Sexton has deleted it ${objection.deletions} times, and each time something created it again. Stop whatever does.`;
    case 'controller-owned':
      return `Its controller, ${describeObject(objection.controller)}, ${objection.isSeen ? 'exists' : 'may exist'}. Set deleteControlled on the rule to delete such objects.`;
    case 'policy-unknown':
      return `Whether its policy, ${describeObject(objection.policy)}, means it to stay is unknown: ${objection.because}.`;
    case 'rule-missing':
      return `That may be a mistake. ${REMOVAL_DOUBTS[objection.removal]} To keep it, put the rule back.`;
    case 'new-epoch':
      return 'The cluster was restored to an earlier time.';
    case 'needed':
      return 'by' in objection
        ? `${describeObject(objection.by)} needs it, and stays.`
        : describeFinalizing(objection.finalizes);
    case 'finalizers-unknown':
      return `Sexton cannot tell whether objects that stay need it for their finalizers. ${objection.failure} ${SKIP_LISTS.teardown}`;
    case 'other-installation':
      return `It belongs to ${describeInstallation(objection.installation)}, and not to the input's installation.`;
  }
}

/** An objection in the form in which a rule's verdict stores it. */
export function toHold(objection: Objection): Pick<Finding, 'reason' | 'detail' | 'evidence' | 'needsList'> {
  const { reason, evidence = [], needsList = false } = objection;
  return { reason, detail: describeObjection(objection), evidence, needsList };
}

/** An objection in the form in which a teardown's step stores it. */
export function toStepReason(objection: TeardownObjection): StepReason {
  return { reason: objection.reason, detail: describeObjection(objection, 'teardown') };
}

const KEEP_CAUSES = {
  'protect-flag': 'is protected by --protect',
  'system-namespace': "belongs to Kubernetes' own namespaces",
  'default-namespace': 'is the default Namespace',
  node: 'is a Node',
  'bootstrap-rbac': "is part of the API server's bootstrap RBAC",
  sexton: "is part of Sexton's own installation",
  'kept-by-plan': 'is kept',
  'newer-than-plan': 'was created after the teardown began',
};

/** Words that can follow the object's name. */
export function describeKeepCause(cause: KeepCause): string {
  if (cause.type === 'marked') return `is marked ${cause.mark}`;
  if (cause.type === 'named-only') return `goes only with a rule or a teardown that names ${cause.kind}`;
  return KEEP_CAUSES[cause.type];
}

export function describeOffset(offsetMs: number): string {
  if (offsetMs === 0) return "Sexton's clock agrees with the API server's.";
  return `Sexton's clock is ${formatDuration(Math.abs(offsetMs))} ${offsetMs > 0 ? 'ahead of' : 'behind'} the API server's.`;
}

function howToLift({ type }: KeepCause, deleter: Deleter): string {
  if (deleter === 'teardown')
    return type === 'marked' || type === 'protect-flag' ? '' : ' --unprotect lifts that.';
  return type === 'marked'
    ? ' Remove the mark to let the rule delete it.'
    : ' Narrow the rule, or change --protect and --unprotect.';
}

function wouldTake(object: ObjectName, which: string): string {
  return `Deleting it would take ${describeObject(object)} with it, which ${which}.`;
}

function describeGap(gap: RadiusGap, deleter: Deleter): string {
  switch (gap.type) {
    case 'list-failed': {
      const others = gap.others > 0 ? ` and ${gap.others} more` : '';
      return `Listing ${describeObject({ ...gap, name: '' })}${others} fails: ${gap.message} ${SKIP_LISTS[deleter]}`;
    }
    case 'unserved-crd':
      return `The API server serves no version of ${gap.name}, so its objects cannot be listed.`;
    case 'undiscovered-group':
      return `The kinds of ${gap.group} cannot be discovered. Repair or delete its APIService.`;
    case 'too-deep':
      return `Its dependents are over ${gap.levels} levels deep.`;
  }
}

function describeFinalizing(objects: readonly ObjectName[]): string {
  const [first = ''] = objects.slice(0, 1).map(describeObject);
  const which =
    objects.length > 1 ? `${first} and ${objects.length - 1} more, which stay` : `${first}, which stays`;
  return `It removes the finalizers of ${which}.`;
}
