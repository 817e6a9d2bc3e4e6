import { type Lookup, restoreOf } from '@sexton/controllers';
import {
  addressOf,
  digList,
  isClusterMade,
  isJsonObject,
  type JsonObject,
  type ObjectName,
} from '@sexton/model';
import { bodyOf, coverageOf, inThisEpoch, isManaged, objectNamed, rowOf, type View } from '@sexton/state';
import type { Version } from './versions.ts';

export function ownersIn({ past }: Version): JsonObject[] {
  return digList(past?.body, 'metadata', 'ownerReferences').filter(isJsonObject);
}

/** The objects of one restore, and what the log says of their surroundings now. */
export class RestoreSet {
  readonly view: View;
  readonly versions: readonly Version[];
  readonly #byUid: ReadonlyMap<string, Version>;
  readonly #byAddress: ReadonlyMap<string, Version>;
  readonly #root: string | undefined;
  readonly #makers = new Map<Version, string | null>();

  constructor(view: View, versions: readonly Version[], root: string | undefined) {
    this.view = view;
    this.versions = versions;
    this.#root = root;
    this.#byUid = new Map(versions.map((version) => [version.object.uid, version]));
    this.#byAddress = new Map(versions.map((version) => [addressOf(version.object), version]));
  }

  withUid(uid: unknown): Version | undefined {
    return this.#byUid.get(String(uid));
  }

  named(name: ObjectName): Version | undefined {
    return this.#byAddress.get(addressOf(name));
  }

  isRoot({ object }: Version): boolean {
    return object.uid === this.#root;
  }

  /** What will have a name once the restore is done. */
  readonly find: Lookup = (name) => {
    const holder = objectNamed(this.view, name);
    const living = holder?.goneAt === null ? bodyOf(this.view, holder.uid) : undefined;
    if (isJsonObject(living)) return living;
    const past = this.named(name)?.past;
    if (past && !restoreOf(past.kind).whyNot?.(past, () => 'unknown')) return past.body;
    return holder?.goneAt || coverageOf(this.view, name)?.state === 'live' ? 'absent' : 'unknown';
  };

  isAlive(uid: unknown): boolean {
    const object = inThisEpoch(this.view, rowOf(this.view, 'objects', String(uid)));
    return object !== undefined && !object.goneAt && !object.terminating;
  }

  /** What will make an object again by itself, as the start of a sentence. Null if nothing will, or it was asked for by name. */
  makerOf(version: Version): string | null {
    if (!this.#makers.has(version)) {
      // Owners can form a cycle.
      this.#makers.set(version, null);
      if (!this.isRoot(version)) this.#makers.set(version, this.#findMaker(version));
    }
    return this.#makers.get(version) ?? null;
  }

  #findMaker(version: Version): string | null {
    const { object, past } = version;
    const generated = rowOf(this.view, 'generated', object.uid);
    if (generated && isManaged(this.view, generated) && this.#comesOrStays(generated.triggerUid))
      return `The rule ${generated.rule}`;
    const isRemade = past && restoreOf(object.kind).isRemade?.(past, this.find);
    if (isRemade !== undefined) return isRemade ? 'Kubernetes' : null;

    const owners = ownersIn(version);
    const controller = owners.find((owner) => owner.controller === true);
    if (controller) return this.#isLeftTo(controller, version) ? 'Its controller' : null;
    const isRemadeOwner = (owner: Version | undefined): boolean => Boolean(owner && this.makerOf(owner));
    if (owners.length > 0 && owners.every(({ uid }) => isRemadeOwner(this.withUid(uid))))
      return "Its owner's controller";
    return isClusterMade(object) ? 'Kubernetes' : null;
  }

  /** A controller that comes back would make a claim or a Secret that has nothing of the old one's. A Pod's own claim is meant to. */
  #isLeftTo(controller: JsonObject, { object, redacted, seal }: Version): boolean {
    if (!this.withUid(controller.uid)) return !rowOf(this.view, 'objects', String(controller.uid))?.goneAt;
    const isKept = restoreOf(object.kind).holdsState && (redacted.length === 0 || seal !== undefined);
    return !isKept || controller.kind === 'Pod';
  }

  #comesOrStays(uid: string): boolean {
    return this.withUid(uid) !== undefined || this.isAlive(uid);
  }
}
