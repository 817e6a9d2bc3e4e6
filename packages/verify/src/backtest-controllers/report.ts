import type { Caveats, ObjectRef } from '@sexton/queries';

/** One way in which new code differs from what ran, on one trigger. */
export interface ControllerDifference {
  readonly controller: string;
  readonly trigger: ObjectRef;
  /** Such as `ConfigMap shop/web`, `resource main` or `status`. */
  readonly subject: string;
  /** `create` and `delete` are for what only the new code, or only the old, returns. `recover` is where only the old fails. */
  readonly change: 'create' | 'update' | 'delete' | 'fail' | 'recover';
  /** When it first differed, and the last record that the log had by then. */
  readonly at: string;
  readonly position: number;
  /** When it last stopped differing. Null if it differs at the end of the log. */
  readonly until: string | null;
  /** For a failure, why. */
  readonly detail: string | null;
  /** A unified diff from the old to the new: at the end of the log if it differs there, or else when it first did. */
  readonly diff: readonly string[];
}

export interface ControllerBacktest {
  readonly from: string;
  readonly to: string;
  /** `recorded` has the hashes of the code that ran in that time. */
  readonly controllers: readonly {
    readonly name: string;
    readonly hash: string | null;
    readonly recorded: readonly string[];
  }[];
  /** How often the new code was run, and on how many objects. */
  readonly runs: number;
  readonly triggers: number;
  readonly items: readonly ControllerDifference[];
  readonly unseen: Caveats;
}
