import {
  annotationOf,
  dig,
  digText,
  elapsedMs,
  hasTerminalPhase,
  isJsonObject,
  type Json,
  type JsonObject,
} from '@sexton/model';
import type { PastObject } from '../past/versions.ts';
import type { Deletion } from './mechanism.ts';
import { controllerBefore, dependentsBefore, type Edit, lastEdit } from './timeline.ts';

/** A controller deletes what is over at once. If it has not, it is not running, and someone else made the deletion. */
const MAX_DELAY_MS = 300_000;

export function replicasOf(workload: Json | undefined): number {
  return Number(dig(workload, 'spec', 'replicas') ?? 1);
}

export function isDecrease({ before, after }: Edit): boolean {
  return replicasOf(after.body) < replicasOf(before.body);
}

export function ordinalOf(pod: Json): number {
  return Number(digText(pod, 'metadata', 'name')?.replace(/.*-/, ''));
}

/** A workload's template, without the label that a Deployment adds to that of each ReplicaSet. */
export function templateOf(workload: JsonObject): Json {
  const { metadata, spec = null } = (dig(workload, 'spec', 'template') ?? {}) as JsonObject;
  const { labels, ...rest } = isJsonObject(metadata) ? metadata : {};
  const { 'pod-template-hash': _, ...own } = isJsonObject(labels) ? labels : {};
  return { labels: own, annotations: rest.annotations ?? null, spec };
}

/** The edit that left a ReplicaSet or a ReplicationController with more Pods than it wanted, if it had more. */
export async function surplusEditOf(deletion: Deletion): Promise<Edit | undefined> {
  const { snapshot, object, controller, at } = deletion;
  const keepsCount = controller?.kind === 'ReplicaSet.apps' || controller?.kind === 'ReplicationController';
  if (object.kind !== 'Pod' || !keepsCount) return undefined;
  const active = (await dependentsBefore(snapshot, controller.uid, 'Pod', deletion)).filter(
    (pod) => !hasTerminalPhase(pod.body),
  );
  if (active.length <= replicasOf(controller.body) || !active.some(({ uid }) => uid === object.uid))
    return undefined;
  const edit = await lastEdit(snapshot, controller.uid, deletion, replicasOf);
  return edit && isDecrease(edit) && elapsedMs(edit.after.at, at) <= MAX_DELAY_MS ? edit : undefined;
}

/** A Deployment notes its own replicas on each ReplicaSet that it scales. So they show whether it was being scaled itself. */
export function followsScaling({ before, after }: Edit): boolean {
  const [old, fresh] = [before, after].map(({ body }) =>
    Number(annotationOf(body, 'deployment.kubernetes.io/desired-replicas')),
  );
  return (fresh ?? 0) < (old ?? 0);
}

/** The Deployment of a ReplicaSet, as it was when it made one of the ReplicaSet's versions. */
export async function deploymentOf(
  { snapshot }: Deletion,
  replicaSet: PastObject,
): Promise<PastObject | undefined> {
  const owner = await controllerBefore(snapshot, replicaSet.body, replicaSet);
  return owner?.kind === 'Deployment.apps' ? owner : undefined;
}
