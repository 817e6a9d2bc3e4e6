import type { JsonObject } from '../json/json.ts';
import type { Failure } from './cluster.ts';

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

/** Asks Kubernetes who someone is, and what they may do. */
export interface Reviewer {
  authenticate(token: string): Promise<Caller | { readonly type: 'nobody' } | Failure>;
  authorize(caller: Caller, right: Right): Promise<{ readonly type: 'allowed' | 'denied' } | Failure>;
}
