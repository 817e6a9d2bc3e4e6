/** Write controllers, run Sexton in a program, and read a store or an exported file. */

export * from './controllers.js';

export interface ObjectRef {
  readonly uid: string;
  /** Empty for the core group. */
  readonly group: string;
  readonly kind: string;
  /** Empty for a cluster-scoped object. */
  readonly namespace: string;
  readonly name: string;
}

export interface Deletion extends ObjectRef {
  /** Such as `held`, `deleted` or `observed`. A later release may add to the states and the reasons. */
  readonly state: string;
  readonly reason: string;
  readonly detail: string;
  readonly rule: string | null;
  readonly at: string;
  readonly position: number;
}

export interface Explanation extends Deletion {
  readonly summary: string;
  /** Nearest first. A trigger that was named without a uid, and never seen, has none. */
  readonly causes: readonly (Omit<ObjectRef, 'uid'> & { readonly uid: string | null })[];
  readonly actor: { readonly username: string } | null;
  readonly evidence: readonly {
    readonly position: number;
    readonly at: string;
    readonly type: string;
    readonly summary: string;
  }[];
}

export interface LogRecord {
  readonly position: number;
  readonly at: string;
  readonly version: number;
  readonly type: string;
  /** The uid that it is about. */
  readonly subject: string | null;
  readonly build: string;
  readonly process: string;
  /** Its shape depends on the type. */
  readonly data: unknown;
  /** The object as JSON text, since `JSON.parse` would round an integer past 2^53. */
  readonly body: string | null;
  readonly hash: string;
}

export interface Replay {
  readonly records: number;
  readonly decisions: number;
  readonly chainIntact: boolean;
  /** The first thousand. */
  readonly mismatches: readonly {
    readonly type: string;
    readonly position: number;
    readonly message: string;
  }[];
  readonly mismatchCount: number;
  /** The runs of `reconcile` that were not made again, as their code was not given. */
  readonly unchecked: readonly { readonly controller: string; readonly count: number }[];
  readonly position: number;
  readonly headHash: string;
}

/** As the flags of `sexton deletions`. */
export interface DeletionFilter {
  readonly since?: string;
  readonly until?: string;
  readonly kind?: string;
  readonly namespace?: string;
  readonly state?: string;
  readonly rule?: string;
}

export interface Log {
  /** In order, up to the head as it is when the reading begins. */
  records(filter?: { readonly after?: number; readonly subject?: string }): AsyncIterable<LogRecord>;
  /** The latest change first. */
  deletions(filter?: DeletionFilter): AsyncIterable<Deletion>;
  /** Takes `KIND/NAME`, or a uid. It rejects if the log has no such object. */
  why(object: string, options?: { readonly namespace?: string }): Promise<Explanation>;
  /** Checks the chain, and makes every decision again. `expectHead` is `POSITION:HASH`. */
  replay(range?: {
    readonly from?: number;
    readonly to?: number;
    readonly expectHead?: string;
  }): Promise<Replay>;
  close(): Promise<void>;
}

/**
 * Opens a folder, a `postgres://` URL or an exported file. It never appends.
 * @public
 */
export function openLog(location: string): Promise<Log>;
