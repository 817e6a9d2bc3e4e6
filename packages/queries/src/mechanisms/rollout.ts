import {
  annotationOf,
  conditionOf,
  describeObject,
  dig,
  digText,
  type Json,
  type JsonObject,
  labelOf,
  sameJson,
} from '@sexton/model';
import type { PastObject } from '../past/versions.ts';
import { describeTemplateEdit } from './describe-edit.ts';
import type { Deletion, Finding, Mechanism } from './mechanism.ts';
import { deploymentOf, ordinalOf, replicasOf, surplusEditOf, templateOf } from './replicas.ts';
import { dependentsBefore, type Edit, lastEdit, type Point, versionsAfter } from './timeline.ts';

/** A workload replaced a Pod of an old template. The Pod must be one whose turn it was, or someone deleted it by hand. */
export const rollout: Mechanism = async (deletion) => {
  const { object, controller } = deletion;
  if (object.kind !== 'Pod' || !controller) return undefined;
  if (controller.kind === 'ReplicaSet.apps') return ofDeployment(deletion);
  if (digText(controller.body, 'spec', 'updateStrategy', 'type') !== 'RollingUpdate') return undefined;
  if (controller.kind === 'StatefulSet.apps') return ofStatefulSet(deletion, controller);
  return controller.kind === 'DaemonSet.apps' ? ofDaemonSet(deletion, controller) : undefined;
};

async function ofDeployment(deletion: Deletion): Promise<Finding | undefined> {
  const replicaSet = (await surplusEditOf(deletion))?.after;
  const deployment = replicaSet && (await deploymentOf(deletion, replicaSet));
  if (!replicaSet || !deployment) return undefined;
  const looksOld = ({ body }: PastObject): boolean => sameJson(templateOf(body), templateOf(replicaSet.body));
  if (looksOld(deployment) && !(await isSuperseded(deletion, replicaSet, deployment))) return undefined;
  const edit = await lastTemplateEdit(deletion, deployment, replicaSet, ({ before }) => looksOld(before));
  const outcome = `its old ReplicaSet ${replicaSet.name} was scaled down to ${replicasOf(replicaSet.body)}`;
  return findingOf(deployment, edit, outcome, replicaSet);
}

/** Templates that differ only in a redacted value look alike. What the Deployment did then shows that it had a new one. */
async function isSuperseded(
  { snapshot }: Deletion,
  replicaSet: PastObject,
  deployment: PastObject,
): Promise<boolean> {
  const { uid, body } = deployment;
  if (!hasRedactedTemplate(deployment)) return false;
  // With this strategy, the new ReplicaSet comes only when the old Pods are gone.
  if (digText(body, 'spec', 'strategy', 'type') === 'Recreate')
    return (
      replicasOf(replicaSet.body) === 0 &&
      replicasOf(body) > 0 &&
      dig(body, 'status', 'observedGeneration') !== dig(body, 'metadata', 'generation')
    );
  const revisionOf = (set: PastObject): number =>
    Number(annotationOf(set.body, 'deployment.kubernetes.io/revision'));
  const sets = await dependentsBefore(snapshot, uid, replicaSet.kind, replicaSet);
  return sets.some((set) => revisionOf(set) > revisionOf(replicaSet));
}

/** The latest edit of a workload's template, also where that changed only a redacted value. One from before the Pod did not make it old. */
async function lastTemplateEdit(
  { snapshot, object }: Deletion,
  workload: PastObject,
  point: Point,
  fits = (_edit: Edit): boolean => true,
): Promise<Edit | undefined> {
  const changes = ({ before, after }: Edit, partOf: (body: JsonObject) => Json | undefined): boolean =>
    !sameJson(partOf(before.body) ?? null, partOf(after.body) ?? null);
  const isHidden = (edit: Edit): boolean =>
    hasRedactedTemplate(edit.after) &&
    !changes(edit, ({ spec }) => spec) &&
    // These raise the generation of a Deployment too.
    !changes(edit, (body) => dig(body, 'metadata', 'annotations'));
  const edit = await lastEdit(
    snapshot,
    workload.uid,
    point,
    (body) => dig(body, 'metadata', 'generation'),
    (each) => (changes(each, templateOf) || isHidden(each)) && fits(each),
  );
  return edit && hasRedactedTemplate(workload) && edit.after.at < object.firstSeenAt ? undefined : edit;
}

function hasRedactedTemplate({ redacted }: PastObject): boolean {
  return redacted.some((pointer) => pointer.startsWith('/spec/template/'));
}

async function ofStatefulSet(deletion: Deletion, set: PastObject): Promise<Finding | undefined> {
  const { snapshot, body } = deletion;
  // The controller names the new revision in the status only after it has deleted the first Pod.
  const generation = Number(dig(set.body, 'metadata', 'generation'));
  const status = [set, ...(await versionsAfter(snapshot, set.uid, deletion))]
    .map((version) => version.body.status)
    .find((each) => dig(each, 'observedGeneration') === generation);
  const isUpdated = (pod: Json): boolean =>
    labelOf(pod, 'controller-revision-hash') === digText(status, 'updateRevision');
  const partition = Number(dig(set.body, 'spec', 'updateStrategy', 'rollingUpdate', 'partition') ?? 0);
  if (!status || isUpdated(body) || ordinalOf(body) < partition) return undefined;

  const pods = (await dependentsBefore(snapshot, set.uid, 'Pod', deletion)).map((pod) => pod.body);
  const higher = pods.filter((pod) => ordinalOf(pod) > ordinalOf(body));
  const mustBeReady = digText(set.body, 'spec', 'podManagementPolicy') === 'Parallel' ? higher : pods;
  if (pods.length < replicasOf(set.body) || !higher.every(isUpdated) || !mustBeReady.every(isReady))
    return undefined;
  return findingOf(set, await lastTemplateEdit(deletion, set, deletion), 'it replaced its Pods in turn');
}

async function ofDaemonSet(deletion: Deletion, set: PastObject): Promise<Finding | undefined> {
  const { snapshot, body, object } = deletion;
  const generationOf = (version: JsonObject): string | undefined =>
    annotationOf(version, 'deprecated.daemonset.template.generation');
  const own = labelOf(body, 'pod-template-generation');
  const edit = await lastEdit(
    snapshot,
    set.uid,
    deletion,
    generationOf,
    ({ before }) => generationOf(before.body) === own,
  );
  if (!edit) return undefined;
  // After a rollback, a Pod of an old generation has the template that is wanted.
  const hasLaterEdit = generationOf(edit.after.body) !== generationOf(set.body);
  if (hasLaterEdit && sameJson(templateOf(edit.before.body), templateOf(set.body))) return undefined;

  const ready = (await dependentsBefore(snapshot, set.uid, 'Pod', deletion)).filter((pod) =>
    isReady(pod.body),
  );
  const wanted = Number(dig(set.body, 'status', 'desiredNumberScheduled') ?? 0);
  const limitOf = (name: string): number => {
    const limit = String(dig(set.body, 'spec', 'updateStrategy', 'rollingUpdate', name) ?? 0);
    return limit.endsWith('%') ? Math.ceil((Number.parseInt(limit, 10) * wanted) / 100) : Number(limit);
  };
  const nodeOf = (pod: JsonObject): string | undefined => digText(pod, 'spec', 'nodeName');
  const isItsTurn =
    !ready.some(({ uid }) => uid === object.uid) ||
    (limitOf('maxSurge') > 0
      ? ready.some((pod) => pod.uid !== object.uid && nodeOf(pod.body) === nodeOf(body))
      : wanted - ready.length < limitOf('maxUnavailable'));
  return isItsTurn ? findingOf(set, edit, 'it replaced its Pods in turn') : undefined;
}

function isReady(pod: Json): boolean {
  return conditionOf(pod, 'Ready') !== undefined;
}

function findingOf(
  workload: PastObject,
  edit: Edit | undefined,
  outcome: string,
  replicaSet?: PastObject,
): Finding {
  return {
    mechanism: 'rollout',
    summary: `${describeObject(workload)} ${describeTemplateEdit(edit)}, and ${outcome}.`,
    edit,
    evidence: [workload, replicaSet],
  };
}
