import type {
  Failure,
  JsonObject,
  KindInfo,
  ObjectName,
  Operation,
  Propagation,
  Target,
} from '@sexton/model';

export type DeleteReply = { readonly type: 'deleted' | 'terminating' | 'absent' | 'conflict' } | Failure;

export type PatchReply = { readonly type: 'patched' | 'absent' | 'conflict' } | Failure;

/** To a create, `conflict` says that the name is taken. */
export type WriteReply =
  { readonly type: 'done'; readonly object: JsonObject } | { readonly type: 'absent' | 'conflict' } | Failure;

/** Every way to change a cluster. Only the executor is given one. A request is sent within `sendWithinMs`, or never. */
export interface ClusterWriter {
  /** Creates an object, and never changes one. */
  create(
    info: KindInfo,
    name: ObjectName,
    manifest: JsonObject,
    sendWithinMs: number,
    manager?: string,
  ): Promise<WriteReply>;
  /** Patches this uid at this resourceVersion, or nothing. */
  patch(
    info: KindInfo,
    target: Target,
    operations: readonly Operation[],
    sendWithinMs: number,
    subresource?: string,
  ): Promise<WriteReply>;
  /** Deletes this uid at this resourceVersion, or nothing. */
  delete(
    info: KindInfo,
    target: Target,
    propagation: Propagation,
    sendWithinMs: number,
  ): Promise<DeleteReply>;
  /** Merges into the status of this uid at this resourceVersion, or of nothing. */
  patchStatus(info: KindInfo, target: Target, status: JsonObject, signal: AbortSignal): Promise<PatchReply>;
}
