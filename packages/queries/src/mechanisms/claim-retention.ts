import { describeObject, digList, digText, type Json } from '@sexton/model';
import type { Mechanism } from './mechanism.ts';
import { ordinalOf, replicasOf } from './replicas.ts';
import { controllerBefore, lastEdit, versionBefore } from './timeline.ts';

/** A claim took its volume, or a StatefulSet's policy took a claim. It does that by making itself, or the Pod, the claim's owner. */
export const claimRetention: Mechanism = async (deletion) => {
  const { snapshot, object, body, takenBy } = deletion;
  const owner = takenBy && (await versionBefore(snapshot, takenBy.uid, deletion));
  if (!owner) return undefined;
  if (object.kind === 'PersistentVolume' && owner.kind === 'PersistentVolumeClaim') {
    const policyOf = (volume: Json): string | undefined =>
      digText(volume, 'spec', 'persistentVolumeReclaimPolicy');
    if (policyOf(body) !== 'Delete') return undefined;
    return {
      mechanism: 'claim-retention',
      summary: `The volume's reclaim policy is Delete, so it went with ${describeObject(owner)}.`,
      edit: await lastEdit(snapshot, object.uid, deletion, policyOf),
      evidence: [owner],
    };
  }

  const set = owner.kind === 'Pod' ? await controllerBefore(snapshot, owner.body, deletion) : owner;
  if (object.kind !== 'PersistentVolumeClaim' || set?.kind !== 'StatefulSet.apps') return undefined;
  const field = owner === set ? 'whenDeleted' : 'whenScaled';
  const policyOf = (version: Json): string | undefined =>
    digText(version, 'spec', 'persistentVolumeClaimRetentionPolicy', field);
  const isOfTemplate = digList(set.body, 'spec', 'volumeClaimTemplates').some((template) =>
    object.name.startsWith(`${digText(template, 'metadata', 'name')}-${set.name}-`),
  );
  if (policyOf(set.body) !== 'Delete' || !isOfTemplate) return undefined;
  return {
    mechanism: 'claim-retention',
    summary: `${describeObject(set)} was ${owner === set ? 'deleted' : 'scaled down'}, and its retention policy for claims has ${field}: Delete.`,
    edit: await (owner === set
      ? lastEdit(snapshot, set.uid, deletion, policyOf)
      : lastEdit(
          snapshot,
          set.uid,
          deletion,
          replicasOf,
          ({ before }) => replicasOf(before.body) > ordinalOf(body),
        )),
    evidence: [set],
  };
};
