import { describeObject, dig, digText, kindOf, plus } from '@sexton/model';
import { candidatesAt, type PastObject } from '../past/versions.ts';
import { editedFields } from './describe-edit.ts';
import type { Deletion, Finding, Mechanism } from './mechanism.ts';
import {
  deploymentOf,
  followsScaling,
  isDecrease,
  ordinalOf,
  replicasOf,
  surplusEditOf,
} from './replicas.ts';
import { type Edit, LAG_MS, lastEdit, versionBefore } from './timeline.ts';

/** A workload wanted fewer Pods than it had. */
export const scaleDown: Mechanism = async (deletion) => {
  const { snapshot, object, body, controller } = deletion;
  if (object.kind === 'Pod' && controller?.kind === 'StatefulSet.apps') {
    const first = Number(dig(controller.body, 'spec', 'ordinals', 'start') ?? 0);
    const wants = ({ body: set }: PastObject): boolean => ordinalOf(body) < first + replicasOf(set);
    if (wants(controller)) return undefined;
    const edit = await lastEdit(snapshot, controller.uid, deletion, replicasOf, ({ before }) =>
      wants(before),
    );
    return edit && findingOf(deletion, edit);
  }
  const surplus = await surplusEditOf(deletion);
  if (!surplus) return undefined;
  const deployment = await deploymentOf(deletion, surplus.after);
  if (!deployment) return findingOf(deletion, surplus);
  const edit =
    followsScaling(surplus) &&
    (await lastEdit(snapshot, deployment.uid, surplus.after, replicasOf, isDecrease));
  return edit ? findingOf(deletion, edit, surplus.after) : undefined;
};

async function findingOf(deletion: Deletion, edit: Edit, replicaSet?: PastObject): Promise<Finding> {
  const { before, after } = edit;
  const autoscaler = await autoscalerBehind(deletion, edit);
  const by = autoscaler ? ` by the autoscaler ${autoscaler.name}` : '';
  return {
    mechanism: 'scale-down',
    summary: `${describeObject(after)} was scaled from ${replicasOf(before.body)} to ${replicasOf(after.body)} replicas${by}.`,
    edit,
    evidence: [autoscaler, replicaSet],
  };
}

/** An autoscaler writes under the name of the controller manager, which otherwise leaves `replicas` alone. */
async function autoscalerBehind({ snapshot }: Deletion, edit: Edit): Promise<PastObject | undefined> {
  const { kind, namespace, name, position } = edit.after;
  const { managers = [] } = editedFields(edit).find(({ path }) => path === 'spec.replicas') ?? {};
  if (!managers.includes('kube-controller-manager')) return undefined;
  const scope = { kind: 'HorizontalPodAutoscaler.autoscaling', namespace };
  const candidates = await candidatesAt(snapshot, scope, { position, at: plus(edit.after.at, LAG_MS) });
  for (const { uid } of candidates) {
    const autoscaler = await versionBefore(snapshot, uid, edit.after);
    const target = (key: string): string => digText(autoscaler?.body, 'spec', 'scaleTargetRef', key) ?? '';
    if (kindOf(target('apiVersion'), target('kind')) === kind && target('name') === name) return autoscaler;
  }
  return undefined;
}
