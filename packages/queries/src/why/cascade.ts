import type { Snapshot } from '@sexton/engine';
import { CRD, compact, crdNameOf, isCustomKind, NAMESPACE } from '@sexton/model';
import { canOwn, kindNamed, ownersOf, type Row, rowOf, uidAt } from '@sexton/state';
import { type Departure, departureOf, isBefore, type Moment } from './departure.ts';
import { livesOf } from './find-object.ts';
import type { Cause } from './report.ts';

export interface Cascade extends Pick<Cause, 'link' | 'certainty'> {
  readonly object: Row<'objects'>;
  /** What set the cascade off. */
  readonly moment: Moment;
}

/** The owner, Namespace or CRD that took an object with it. None is named unless it is known to have gone first. */
export async function cascadeOf(snapshot: Snapshot, object: Row<'objects'>): Promise<Cascade | undefined> {
  const departure = await departureOf(snapshot, object);
  if (!departure) return undefined;
  const info = await snapshot.evaluate((view) => kindNamed(view, object.kind));
  const candidates = compact([
    await byOwner(snapshot, object, departure),
    await byImplicitOwner(snapshot, object, departure),
    object.namespace !== '' && (await byContainer(snapshot, object, departure, NAMESPACE, object.namespace)),
    info && isCustomKind(info.kind) && (await byContainer(snapshot, object, departure, CRD, crdNameOf(info))),
  ]);
  // Where several could have, it was already doomed by the first.
  return candidates.reduce<Cascade | undefined>(
    (first, each) => (first && !isBefore(each.moment, first.moment) ? first : each),
    undefined,
  );
}

/** The garbage collector takes a dependent only when every owner is gone, or is waiting for it. */
async function byOwner(
  snapshot: Snapshot,
  object: Row<'objects'>,
  { start }: Departure,
): Promise<Cascade | undefined> {
  let last: Cascade | undefined;
  for (const { object: owner } of await snapshot.evaluate((view) => ownersOf(view, object))) {
    const departure = owner && canOwn(owner, object) ? await departureOf(snapshot, owner) : null;
    const moment = departure?.isForeground ? departure.start : departure?.end;
    if (!owner || !moment || !isBefore(moment, start)) return undefined;
    const link = departure?.isForeground ? 'foreground-owner' : 'owner';
    if (!last || isBefore(last.moment, moment)) last = { object: owner, moment, link, certainty: 'inferred' };
  }
  return last;
}

/** As a claim takes its volume, with no ownerReference. */
async function byImplicitOwner(
  snapshot: Snapshot,
  { implicitOwner }: Row<'objects'>,
  { start }: Departure,
): Promise<Cascade | undefined> {
  if (implicitOwner === null) return undefined;
  const owner = await snapshot.evaluate((view) => rowOf(view, 'objects', uidAt(view, implicitOwner)));
  const moment = owner && (await departureOf(snapshot, owner))?.end;
  return owner && moment && isBefore(moment, start)
    ? { object: owner, moment, link: 'owner', certainty: 'inferred' }
    : undefined;
}

async function byContainer(
  snapshot: Snapshot,
  object: Row<'objects'>,
  { start }: Departure,
  kind: string,
  name: string,
): Promise<Cascade | undefined> {
  const lives = await livesOf(snapshot, { kind, namespace: '', name });
  const container = lives.find(({ createdAt }) => (createdAt ?? '') <= (object.createdAt ?? ''));
  const moment = container && (await departureOf(snapshot, container))?.start;
  if (!container || !moment) return undefined;
  const link = kind === CRD ? 'crd' : 'namespace';
  return isBefore(moment, start) ? { object: container, moment, link, certainty: 'inferred' } : undefined;
}
