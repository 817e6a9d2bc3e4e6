import type { Identity, JsonObject, ObjectName, Operation } from '@sexton/model';

/** The order in which things are created. Each stage has all that the earlier ones provide. */
export const RESTORE_STAGES = [
  'Namespaces',
  'CRDs',
  'configuration',
  'storage, Secrets and Services',
  'workloads',
  'quotas and APIs',
  'custom resources',
  'webhooks',
] as const;

export type Path = readonly string[];

export interface Note {
  readonly code: string;
  readonly message: string;
}

/** An object that is to be restored. */
export interface Past extends Identity {
  /** The version that is asked for. */
  readonly body: JsonObject;
  /** Its last version before its deletion began. */
  readonly final: JsonObject;
}

/** Looks another object up: in the log for a plan, and in the cluster after that. `unknown` is not `absent`. */
export type Lookup = (name: ObjectName) => JsonObject | 'absent' | 'unknown';

/** What the creation of an object needs to know of its past, beyond its manifest. */
export interface FollowUp {
  /** Of a claim: the volume that it was bound to. */
  readonly volumeName?: string | undefined;
  /** Of a Job that had finished: how it ended, and whether it was suspended. */
  readonly status?: Readonly<Record<string, unknown>> | undefined;
  readonly wasSuspended?: boolean | undefined;
  /** A spec to try first. It has what the server gave the object, which another may have by now. */
  readonly preferredSpec?: Readonly<Record<string, unknown>> | undefined;
}

/** An object of a plan, as it is about to be created or has been. */
export interface Planned extends Identity {
  readonly manifest: JsonObject;
  readonly followUp: FollowUp;
}

/** A patch to make once an object exists. It is worked out from the live object, so a second run makes only what is left. */
export interface Amendment {
  operations(live: JsonObject, planned: Planned): Operation[];
  readonly subresource?: 'status';
  /** Completes the sentence "It exists, but …", for a patch that has failed. */
  readonly unmet: string;
  /** The object is usable without it. */
  readonly isOptional?: boolean;
}

/** What the live cluster means for an object that is about to be created. */
export type Preparation =
  | { readonly type: 'create'; readonly manifest: JsonObject; readonly notes: readonly Note[] }
  | { readonly type: 'patch-first'; readonly name: ObjectName; readonly operations: Operation[] }
  | { readonly type: 'refuse'; readonly message: string };

/** What it takes for one kind to come back working. Every function is pure. */
export interface KindRestore {
  readonly stage?: (typeof RESTORE_STAGES)[number];
  /** Its controller would make an empty one. So it comes back though it has a controller, and before that does. */
  readonly holdsState?: boolean;
  /** The kinds that go with it and that it is of no use without. They come back even without --cascade. */
  readonly companions?: readonly string[];
  /** Nothing in a later stage is created until it is usable. */
  readonly isAwaited?: boolean;

  /** What the API server and its controllers fill in, and would refuse or be misled by in a new object. */
  serverSet?(body: JsonObject): readonly Path[];
  /** Whether something will make it again, where that does not follow from its having a controller. */
  isRemade?(past: Past, find: Lookup): boolean | undefined;
  /** Any other reason not to create it. The code becomes its state. */
  whyNot?(past: Past, find: Lookup): Note | undefined;
  /** Changes the manifest in place. */
  adapt?(manifest: JsonObject, past: Past, find: Lookup): { notes?: Note[]; followUp?: FollowUp };
  /** Whether it must not be created unless another object of the plan has been. */
  needs?(past: Past, other: ObjectName): boolean;

  /** The live objects that `prepare` and `obstacle` look up. */
  consults?(planned: Planned): ObjectName[];
  prepare?(planned: Planned, find: Lookup): Preparation;
  /** Whether an object that has its name is Kubernetes' own replacement for it, and is to be amended. */
  isMadeAnew?(planned: Planned): boolean;
  readonly amendments?: readonly Amendment[];
  /** Why the live object is not usable, as far as the API shows. */
  obstacle?(live: JsonObject, planned: Planned, find: Lookup): string | undefined;
}

export const annotations = (...keys: string[]): Path[] => keys.map((key) => ['metadata', 'annotations', key]);
export const spec = (...keys: string[]): Path[] => keys.map((key) => ['spec', key]);
