import { isClusterMade, isNeededBack, relinkOwners, toManifest } from '@sexton/controllers';
import type { Clock, StoreReader } from '@sexton/engine';
import { pagesOf } from '@sexton/log';
import {
  addressOf,
  crdNameOf,
  describeObject,
  dig,
  isJsonObject,
  NAMESPACE,
  Problem,
  parseJson,
  toYaml,
} from '@sexton/model';
import {
  definitionOf,
  isManaged,
  kindNamed,
  objectNamed,
  ownersOf,
  redactStored,
  rowOf,
  type View,
  WHOLE,
} from '@sexton/state';
import { caveatsOf, listed, notesFrom } from '../caveats.ts';
import { readCommittedWithStatus } from '../log-status.ts';
import { toRef } from '../object-ref.ts';
import { findObject, livesOf } from '../why/find-object.ts';
import { deletedWith, type Gone } from './deleted-with.ts';
import type { Restoration, RestoreItem, RestoreQuery } from './report.ts';
import { addRuleWarnings } from './warnings.ts';

/** Of all the bodies, which are held in memory several times over. */
const MAX_LENGTH = 128 * 1024 * 1024;

/** The manifests that would bring an object back. It changes nothing. */
export function readRestoration(store: StoreReader, clock: Clock, query: RestoreQuery): Promise<Restoration> {
  return readCommittedWithStatus(store, clock, async (snapshot, logStatus) => {
    const latest = await findObject(snapshot, logStatus, query);
    const root = (query.object.includes('/') ? await livesOf(snapshot, latest, query.among) : [latest]).find(
      ({ goneAt, terminating }) => goneAt || terminating,
    );
    if (!root)
      throw new Problem(
        'refused',
        `${describeObject(latest)} has not been deleted. "sexton history" shows its versions.`,
      );

    const objects: Gone[] = query.cascade ? await deletedWith(snapshot, root) : [root];
    const bodies = new Map<string, string>();
    let length = 0;
    for await (const page of pagesOf(snapshot, {
      positions: objects.map(({ position }) => position),
      withBodies: true,
    })) {
      for (const { subject, body } of page) {
        bodies.set(subject ?? '', body ?? '');
        length += body?.length ?? 0;
      }
      if (length > MAX_LENGTH)
        throw new Problem(
          'refused',
          `Over 128 MB of objects went with ${describeObject(root)}. Restore it alone, and then each of its parts with --cascade.`,
        );
    }
    const items = await snapshot.evaluate((view) => {
      const [uids, addresses] = [new Set(objects.map(({ uid }) => uid)), new Set(objects.map(addressOf))];
      const remade = new Set<string>();
      const items = objects.map((object) => {
        const maker = object === root ? null : makerOf(view, object, { uids, addresses, remade });
        if (maker) remade.add(object.uid);
        return maker
          ? leftOut(object, 'remade', `${maker} will make it again.`)
          : toItem(view, object, bodies.get(object.uid) ?? '', uids);
      });
      addRuleWarnings(view, items, snapshot.head.position, logStatus.now);
      return items;
    });
    return {
      items: items.map((item) =>
        query.yaml && item.manifest ? { ...item, yaml: toYaml(item.manifest) } : item,
      ),
      unseen: caveatsOf(logStatus, query.cascade ? undefined : root.kind),
    };
  });
}

interface RestoreSet {
  readonly uids: ReadonlySet<string>;
  readonly addresses: ReadonlySet<string>;
  readonly remade: ReadonlySet<string>;
}

function makerOf(view: View, object: Gone, { uids, addresses, remade }: RestoreSet): string | null {
  const owners = ownersOf(view, object).map(({ reference }) => reference);
  if (owners.some(({ controller, ownerUid }) => controller && uids.has(ownerUid))) return 'Its controller';
  if (owners.length > 0 && owners.every(({ ownerUid }) => remade.has(ownerUid)))
    return "Its owner's controller";
  const identity = rowOf(view, 'generated', object.uid);
  if (identity && isManaged(view, identity) && uids.has(identity.triggerUid))
    return `The rule ${identity.rule}`;
  return isClusterMade(object, addresses) ? 'Kubernetes' : null;
}

function leftOut(object: Gone, state: string, message: string): RestoreItem {
  return {
    ...headingOf(object),
    manifest: null,
    state,
    droppedOwners: [],
    warnings: [{ code: state, message }],
  };
}

function headingOf(object: Gone): Omit<RestoreItem, 'manifest' | 'state' | 'droppedOwners' | 'warnings'> {
  return { ...toRef(object), uid: object.uid, source: object.position, cause: object.cause ?? null };
}

function toItem(view: View, object: Gone, text: string, restoredUids: ReadonlySet<string>): RestoreItem {
  const body = parseJson(text);
  if (!isJsonObject(body)) return leftOut(object, 'no-body', 'The log has no body for it.');
  const redacted = [
    ...new Set([...object.redacted, ...redactStored(body, object.kind, rowOf(view, 'cluster', WHOLE))]),
  ].sort();
  const lacking = redacted.filter(isNeededBack);
  const manifest = toManifest(object.kind, body, redacted);
  const living = new Set(
    ownersOf(view, object).flatMap(({ object, state }) =>
      state === 'alive' && object && !object.terminating ? object.uid : [],
    ),
  );
  const droppedOwners = [dig(manifest, 'metadata', 'ownerReferences') ?? []]
    .flat()
    .filter(isJsonObject)
    .filter((owner) => !living.has(String(owner.uid)));
  relinkOwners(manifest, (uid) => (living.has(uid) ? uid : undefined));

  const home = objectNamed(view, { kind: NAMESPACE, namespace: '', name: object.namespace });
  const [holder, info] = [objectNamed(view, object), kindNamed(view, object.kind)];
  const strays = droppedOwners.filter((owner) => !restoredUids.has(String(owner.uid)));
  const warnings = notesFrom({
    redacted:
      lacking.length > 0 &&
      (object.kind === 'Secret'
        ? `A Secret's values were never kept, so it lacks ${listed(lacking)}.`
        : `Secret values were never kept, so it lacks ${listed(lacking)}. "sexton history ${object.uid}" shows any text around them.`),
    'owner-gone':
      strays.length > 0 &&
      `It no longer names ${listed(strays.map(({ kind, name }) => `${kind} ${name}`))} as an owner, as that is not known to exist.`,
    'name-taken':
      holder?.goneAt === null &&
      (holder.uid === object.uid
        ? 'It is still terminating, and can be created only once it is gone.'
        : `Another object has its name now, with the uid ${holder.uid}.`),
    'namespace-gone':
      home?.goneAt && !restoredUids.has(home.uid) && `Its Namespace is gone. Restore ns/${home.name} first.`,
    'kind-gone':
      info &&
      !info.served &&
      !restoredUids.has(definitionOf(view, info)?.uid ?? '') &&
      `Its kind is no longer served. Restore crd/${crdNameOf(info)} first.`,
    volume:
      object.kind.startsWith('PersistentVolume') &&
      'This brings back no data. It is of use only if the volume behind it was retained.',
    inferred:
      object.goneAt &&
      object.goneEvidence !== 'event' &&
      `Sexton did not see it go, so it may have changed after ${object.changedAt}.`,
  });
  const state = lacking.length > 0 ? 'incomplete' : 'ready';
  return { ...headingOf(object), manifest, state, droppedOwners, warnings };
}
