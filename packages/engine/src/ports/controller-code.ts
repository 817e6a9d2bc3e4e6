import type { Call, GenerateSpec, Json, JsonObject, ReconcileReason } from '@sexton/model';

/** What `reconcile` is given beside its object. Its public type is in the SDK. */
export interface ReconcileContext {
  readonly now: Date;
  get(kind: unknown, name: unknown, options?: unknown): JsonObject | undefined;
  list(kind: unknown, options?: unknown): JsonObject[];
  result(resource: unknown, name: unknown): Json | undefined;
}

export interface ReconcileFailure {
  readonly type: 'failed';
  readonly reason: ReconcileReason;
  readonly detail: string;
}

/** What `reconcile` returned is as JSON, and not checked yet. */
export type Invocation = { readonly type: 'returned'; readonly json: string } | ReconcileFailure;

export type CallResult =
  { readonly type: 'returned'; readonly result: Json } | { readonly type: 'threw'; readonly message: string };

/** A controller that a user wrote. Whatever its code does comes back as a value: nothing here throws. */
export interface ControllerCode {
  readonly name: string;
  /** Where it was loaded from. */
  readonly file: string;
  /** The rule under which the log knows it. */
  readonly spec: GenerateSpec;
  /** It may run the code more than once, each time on fresh arguments. */
  reconcile(makeArguments: () => readonly [JsonObject, ReconcileContext]): Invocation;
  call(call: Call, signal: AbortSignal): Promise<CallResult>;
}
