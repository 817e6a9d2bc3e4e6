import { describeObject, Problem, plus } from '@sexton/model';
import { canOwn, kindNamed, type Owner, ownersOf } from '@sexton/state';
import { requireCoverageAt } from '../past/coverage.ts';
import type { Deletion, Mechanism } from './mechanism.ts';
import { versionBefore } from './timeline.ts';

/** A controller can still make a dependent for a moment after its owner has gone. That is an ordinary cascade. */
const RACE_MS = 5000;

/** The garbage collector takes an object that has no owner in its own namespace, though its references name some. */
export const invalidOwner: Mechanism = async (deletion) => {
  const { snapshot, object } = deletion;
  const owners = await snapshot.evaluate((view) => ownersOf(view, object));
  const faults = await Promise.all(owners.map((owner) => faultOf(deletion, owner)));
  if (faults.length === 0 || faults.includes(undefined)) return undefined;
  return {
    mechanism: 'invalid-owner',
    summary: `The garbage collector took it, as its ownerReference names ${faults.join(', and another names ')}.`,
    evidence: await Promise.all(
      owners.map(({ reference }) => versionBefore(snapshot, reference.ownerUid, deletion)),
    ),
  };
};

async function faultOf(deletion: Deletion, { reference, object: owner }: Owner): Promise<string | undefined> {
  const { snapshot, object } = deletion;
  const { ownerKind: kind, ownerName: name } = reference;
  const info = await snapshot.evaluate((view) => kindNamed(view, kind));
  // The collector leaves alone a reference that it cannot even look up.
  if (!info || (info.namespaced && object.namespace === '')) return undefined;
  if (owner && !canOwn(owner, object))
    return `${describeObject(owner)}, and an owner cannot be in another namespace`;
  if (owner)
    return owner.goneAt && object.createdAt && plus(owner.goneAt, RACE_MS) < object.createdAt
      ? `${describeObject(owner)} by the uid of one that was gone before it was created`
      : undefined;
  const wasInView = await requireCoverageAt(
    snapshot,
    kind,
    info.namespaced ? object.namespace : undefined,
    deletion,
  ).then(
    (doubts) => doubts.length === 0,
    (error: unknown) => (error instanceof Problem ? false : Promise.reject(error)),
  );
  // An owner that was deleted just before Sexton began to watch is unknown too, so the object must be newer than the view.
  const [view] = await snapshot.select('coverage', {
    where: { kind },
    orderBy: 'viewPosition',
    descending: true,
    limit: 1,
  });
  const [began] = await snapshot.records({ positions: [view?.viewPosition ?? 0], limit: 1 });
  return wasInView && began && plus(began.at, -1000) <= (object.createdAt ?? '')
    ? `a ${kind} "${name}" by a uid that no object there had`
    : undefined;
}
