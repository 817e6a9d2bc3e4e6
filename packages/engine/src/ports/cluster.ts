import type { Failure, Instant, JsonObject, KindInfo, ObjectName, ServerVersion } from '@sexton/model';

/** The server no longer has the history that a cursor or a continue token points into. */
export interface Expired {
  readonly type: 'expired';
}

/** Stands in a discovery's failures when discovery as a whole does not answer. */
export const EVERY_GROUP = 'every group';

export interface Discovery {
  readonly type: 'discovered';
  readonly kinds: readonly KindInfo[];
  /** Groups whose kinds are unknown for now, which is not to say that they have none. */
  readonly failures: readonly { readonly group: string; readonly message: string }[];
  /** Undefined if the server did not say. */
  readonly version?: ServerVersion | undefined;
}

export interface ListRequest {
  /** Empty for the whole cluster. */
  readonly namespace: string;
  readonly limit: number;
  readonly continueToken?: string;
  /** The server may then leave out all but each object's metadata. */
  readonly metadataOnly?: boolean;
}

export interface Page {
  readonly type: 'page';
  readonly objects: JsonObject[];
  /** Empty if the server gave none, as some aggregated APIs do not. Such a list may be from a cache that lags. */
  readonly resourceVersion: string;
  readonly continueToken: string | undefined;
}

export interface WatchRequest {
  readonly namespace: string;
  readonly resourceVersion: string;
  /** The server ends the watch after this long. If it does not, the connection counts as dead. */
  readonly timeoutMs: number;
}

export type WatchEvent =
  | { readonly type: 'changed' | 'deleted'; readonly object: JsonObject; readonly resourceVersion: string }
  | { readonly type: 'bookmark'; readonly resourceVersion: string };

export interface Watch {
  readonly type: 'open';
  /**
   * Waits for events and takes all that have arrived, to be gone through once before it is asked again. Little is read ahead, so a caller that is
   * slow to ask slows the server. `ended` is the ordinary close after the watch's time limit.
   */
  next(): Promise<
    | { readonly type: 'events'; readonly events: Iterable<WatchEvent> }
    | { readonly type: 'ended' }
    | Expired
    | Failure
  >;
  close(): void;
}

/** `absent` is a NotFound that names the object, and nothing less. */
export type ReadReply =
  { readonly type: 'found'; readonly object: JsonObject } | { readonly type: 'absent' } | Failure;

/** Reads from one Kubernetes API server. Whatever it answers, or fails to, is a value: nothing here throws. */
export interface Cluster {
  /** Its URL, without credentials. */
  readonly server: string;
  /** A digest of whom the client trusts to be the server. It stands in for an unreadable kube-system. */
  readonly authority: string;
  discover(signal: AbortSignal): Promise<Discovery | Failure>;
  list(info: KindInfo, request: ListRequest, signal: AbortSignal): Promise<Page | Expired | Failure>;
  watch(info: KindInfo, request: WatchRequest, signal: AbortSignal): Promise<Watch | Expired | Failure>;
  /** A consistent read, never one from a cache. */
  get(info: KindInfo, name: ObjectName, signal?: AbortSignal): Promise<ReadReply>;
  /** The server's clock, in whole seconds. */
  time(signal: AbortSignal): Promise<{ readonly type: 'time'; readonly at: Instant } | Failure>;
}
