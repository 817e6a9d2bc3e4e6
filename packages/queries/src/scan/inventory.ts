import {
  addTo,
  CRD,
  dig,
  type Entry,
  type Instant,
  isCustomKind,
  isJsonObject,
  type JsonObject,
  type Kind,
  type KindInfo,
  managerEntriesOf,
  type ObjectFacts,
  POLICY_KINDS,
  type TriggerRef,
  toObservationOfAny,
} from '@sexton/model';
import {
  coverageOf,
  fold,
  kindNamed,
  MemoryTables,
  objectNamed,
  type Row,
  rowOf,
  type View,
} from '@sexton/state';

/** An object without its bulk. */
export interface Scanned extends ObjectFacts {
  readonly content: JsonObject;
  readonly managers: readonly string[];
  /** Its row in a real log, if the scan is of one. */
  readonly history: Row<'objects'> | undefined;
}

/** The objects of a cluster at one moment. They are folded as a log's would be, so that a scan and a rule agree on what refers to what. */
export class Inventory {
  readonly kinds: readonly KindInfo[];
  /** For each kind that could not be read whole, why. */
  readonly unread = new Map<Kind, string>();
  /** API groups whose kinds are unknown, each with why. */
  readonly undiscovered = new Map<string, string>();
  /** The kinds and the namespaces in which a log has seen something deleted. */
  readonly emptied = new Set<string>();
  /** The uids of the objects that, by a log, a rule or a controller made and still answers for. */
  readonly generated = new Set<string>();
  readonly at: Instant;
  readonly #tables = new MemoryTables();
  readonly #byKind = new Map<Kind, Scanned[]>();
  #position = 0;

  constructor(kinds: readonly KindInfo[], at: Instant) {
    this.kinds = kinds;
    this.at = at;
    for (const info of kinds) this.#record({ type: 'kind-discovered', ...info });
  }

  get view(): View {
    return this.#tables;
  }

  add(info: KindInfo, object: JsonObject, history?: Row<'objects'>): void {
    const observation = toObservationOfAny(info, object, []);
    // Two groups can serve one object.
    if (!observation || rowOf(this.view, 'objects', observation.facts.uid)) return;
    const { facts, references, body } = observation;
    this.#record({ type: 'observed', ...facts, references }, POLICY_KINDS.includes(info.kind) ? body : null);
    const managers = managerEntriesOf(object).map(({ manager }) => String(manager));
    addTo(this.#byKind, info.kind, { ...facts, content: withoutBulk(info.kind, object), managers, history });
  }

  /** Says that all of a kind has been added, in one namespace or, if that is empty, in all. */
  markRead(kind: Kind, namespace: string): void {
    this.#record({
      type: 'coverage',
      kind,
      namespace,
      state: 'live',
      failure: null,
      missingVerbs: [],
      resumed: false,
    });
  }

  /** A kind that is not served has no objects, so it counts as read. */
  isRead(kind: Kind, namespace: string): boolean {
    return !kindNamed(this.view, kind) || coverageOf(this.view, { kind, namespace }) !== undefined;
  }

  all(): Scanned[] {
    return [...this.#byKind.values()].flat();
  }

  ofKind(kind: Kind): readonly Scanned[] {
    return this.#byKind.get(kind) ?? [];
  }

  /** False also where that cannot be told. */
  isGone({ uid = null, ...name }: Omit<TriggerRef, 'uid'> & Partial<TriggerRef>): boolean {
    const info = kindNamed(this.view, name.kind);
    const namespace = info?.namespaced ? name.namespace : '';
    const found =
      uid === null ? objectNamed(this.view, { ...name, namespace }) : rowOf(this.view, 'objects', uid);
    return !found && info !== undefined && this.isRead(name.kind, namespace);
  }

  #record(entry: Entry, body: string | null = null): void {
    this.#position += 1;
    fold(this.#tables, { position: this.#position, at: this.at, entry, body, build: '', process: '' });
  }
}

/** No check reads the data of a ConfigMap, the schema of a CRD, or anything but the metadata of a custom resource. */
function withoutBulk(kind: Kind, { data: _d, binaryData: _b, metadata, ...rest }: JsonObject): JsonObject {
  const { managedFields: _, ...kept } = isJsonObject(metadata) ? metadata : {};
  const { apiVersion = null, kind: name = null } = rest;
  const bare = { apiVersion, kind: name, metadata: kept };
  if (kind === CRD || isCustomKind(kind)) return bare;
  return kind === 'Pod'
    ? { ...bare, status: { phase: dig(rest, 'status', 'phase') ?? null } }
    : { ...rest, ...bare };
}
