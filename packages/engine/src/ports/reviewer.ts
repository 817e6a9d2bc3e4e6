import type { Failure, Instant, JsonObject } from '@sexton/model';

/** Whom a token stands for, as the API server knows them. */
export interface Caller {
  readonly type: 'caller';
  readonly username: string;
  /** Their uid, groups and extras, which go back into each review. */
  readonly attributes: JsonObject;
}

/** Empty is every namespace, or every name. */
export interface Right {
  readonly verb: string;
  readonly group: string;
  readonly resource: string;
  readonly namespace: string;
  readonly name: string;
}

/** The Namespace that has a name now. */
export interface LiveNamespace {
  readonly type: 'present';
  readonly name: string;
  readonly uid: string;
  readonly createdAt: Instant;
}

/** Asks Kubernetes who someone is, and what they may do. */
export interface Reviewer {
  authenticate(token: string): Promise<Caller | { readonly type: 'nobody' } | Failure>;
  authorize(caller: Caller, right: Right): Promise<{ readonly type: 'allowed' | 'denied' } | Failure>;
  /** Says which Namespace a right in a namespace was granted in. The log can be behind on that. */
  namespace(name: string): Promise<LiveNamespace | { readonly type: 'absent' } | Failure>;
}
