import type { Snapshot } from '@sexton/engine';
import { compact, describeObject, isJsonObject, parseJson, uniqueBy } from '@sexton/model';
import { type Row, redactStored } from '@sexton/state';
import type { Actor } from '../actors/actor.ts';
import { deleterOf } from '../actors/deleter.ts';
import { deletionRequestedAt } from '../actors/find-request.ts';
import { isBySexton } from '../deletion-item.ts';
import { fromRef, toRef } from '../object-ref.ts';
import type { PastObject } from '../past/versions.ts';
import { departureOf } from '../why/departure.ts';
import type { Cause, Why } from '../why/report.ts';
import { claimRetention } from './claim-retention.ts';
import { editedFields } from './describe-edit.ts';
import { disruption } from './disruption.ts';
import { historyLimit } from './history-limit.ts';
import { installation } from './installation.ts';
import { invalidOwner } from './invalid-owner.ts';
import { jobTtl } from './job-ttl.ts';
import type { Deletion, Finding, Mechanism, MechanismDetail } from './mechanism.ts';
import { rollout } from './rollout.ts';
import { scaleDown } from './scale-down.ts';
import { controllerBefore } from './timeline.ts';

const MAX_STEPS = 10;
const MAX_FIELDS = 20;

/** For an object that went after an owner, a claim or a Node. The first that fits is taken. */
const AFTER_OWNER: readonly Mechanism[] = [disruption, claimRetention, invalidOwner];
/** For one with which a deletion began. */
const AT_ROOT: readonly Mechanism[] = [
  disruption,
  scaleDown,
  rollout,
  jobTtl,
  historyLimit,
  invalidOwner,
  installation,
];

/** Which of Kubernetes' own workings, or which tool, deleted an object or what took it along. */
export async function mechanismOf(
  snapshot: Snapshot,
  object: Row<'objects'>,
  causes: readonly Cause[],
): Promise<Pick<Why, 'mechanism' | 'mechanismDetail'>> {
  let current: Row<'objects'> | undefined = object;
  for (let step = 0; current && step < MAX_STEPS; step += 1) {
    const cause = causes[step];
    const [next]: Row<'objects'>[] = cause
      ? await snapshot.select('objects', { where: { uid: cause.uid } })
      : [];
    const isOwner = cause?.link === 'owner' || cause?.link === 'foreground-owner';
    const deletion = await deletionOf(snapshot, current, isOwner ? next : undefined);
    if (!deletion || cause?.link === 'trigger') break;
    for (const mechanism of cause ? AFTER_OWNER : AT_ROOT) {
      const finding = await mechanism(deletion);
      if (finding) return { mechanism: finding.mechanism, mechanismDetail: detailOf(finding, deletion) };
    }
    current = next;
  }
  return { mechanism: null, mechanismDetail: null };
}

/** The mechanism in sentences, for an object that it deleted or that went along. */
export function describeMechanism(uid: string, { object, summary, edit }: MechanismDetail): string {
  const managers = edit?.managers.join(' or ');
  const by = managers && `That change was made by ${managers}, at ${edit?.at}.`;
  const opening = object.uid === uid ? '' : `As for ${describeObject(fromRef(object))}: `;
  return [opening + summary, by].filter(Boolean).join(' ');
}

/** Undefined if Sexton or a person deleted it, or if no event shows when it went. */
async function deletionOf(
  snapshot: Snapshot,
  object: Row<'objects'>,
  takenBy: Row<'objects'> | undefined,
): Promise<Deletion | undefined> {
  const departure = await departureOf(snapshot, object);
  const [row] = await snapshot.select('deletions', { where: { uid: object.uid } });
  if (!departure?.start.version || (row && isBySexton(row)) || isByHand(await deleterOf(snapshot, object)))
    return undefined;
  const { position, to: at, version: resourceVersion } = departure.start;
  const [record] = await snapshot.records({ positions: [position], withBodies: true, limit: 1 });
  const body = parseJson(record?.body ?? '');
  if (!isJsonObject(body)) return undefined;
  redactStored(body, object.kind, (await snapshot.select('cluster'))[0]);
  const point = { position, at, resourceVersion };
  return {
    ...point,
    snapshot,
    object,
    body,
    takenBy,
    requestedAt: deletionRequestedAt(body) ?? at,
    isForeground: departure.isForeground,
    controller: await controllerBefore(snapshot, body, point),
  };
}

/** Helm runs under the name of a person, and so does a drain. */
function isByHand(actor: Actor | null): boolean {
  if (!actor || actor.verb === 'evict') return false;
  const agent = actor.userAgent ?? '';
  return (
    /^(kubectl|k9s|oc)\b/.test(agent) ||
    !(actor.username.startsWith('system:') || /^(kube-|helm)/i.test(agent))
  );
}

function detailOf({ summary, edit, evidence }: Finding, { object }: Deletion): MechanismDetail {
  const refOf = (version: PastObject): MechanismDetail['evidence'][number] => ({
    ...toRef(version),
    position: version.position,
    at: version.at,
  });
  // Controllers note their own progress in the metadata, in the same write or just after.
  const fields = edit ? editedFields(edit).filter(({ path }) => !path.startsWith('metadata.')) : [];
  const managers = [...new Set(fields.flatMap((field) => field.managers))];
  return {
    certainty: 'inferred',
    object: toRef(object),
    summary,
    edit: edit ? { ...refOf(edit.after), managers, fields: fields.slice(0, MAX_FIELDS) } : null,
    evidence: uniqueBy(compact([edit?.after, ...evidence]), ({ position }) => position)
      .sort((a, b) => a.position - b.position)
      .map(refOf),
  };
}
