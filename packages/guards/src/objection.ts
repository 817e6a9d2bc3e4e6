import type { Doubt, Kind, ObjectName, ProtectionCause, Verdict } from '@sexton/model';
import type { Row } from '@sexton/state';

/** Why an object must stay. The last two are a teardown's: its plan keeps the object, or the object is newer than it. */
export type KeepCause =
  | { readonly type: 'marked'; readonly mark: string }
  | ProtectionCause
  | { readonly type: 'kept-by-plan' | 'newer-than-plan' };

/** Why a blast radius is incomplete. */
export type RadiusGap =
  | {
      readonly type: 'list-failed';
      readonly kind: Kind;
      readonly namespace: string;
      readonly message: string;
      readonly others: number;
    }
  | { readonly type: 'unserved-crd'; readonly name: string }
  | { readonly type: 'undiscovered-group'; readonly group: string }
  | { readonly type: 'too-deep'; readonly levels: number };

/** A reason not to delete an object, with the facts behind it. `describeObjection` puts it into words. */
export type Objection = Partial<Pick<Verdict, 'evidence' | 'needsList'>> &
  Readonly<
    | Doubt
    | { reason: 'keep' | 'protected'; cause: KeepCause }
    | { reason: 'takes-protected'; object: ObjectName; cause: KeepCause }
    | { reason: 'blast-radius-unknown'; gap: RadiusGap }
    | { reason: 'unconfirmed'; kind: Kind; failure: string | undefined; found: ObjectName | undefined }
    | { reason: 'paused'; pause: Row<'pauses'> }
    | { reason: 'kind-blind'; kind: Kind }
    | { reason: 'clock-skew'; offsetMs: number }
    | { reason: 'budget'; rule: string; max: number; per: string }
    | { reason: 'recreated'; deletions: number }
    | { reason: 'controller-owned'; controller: ObjectName; isSeen: boolean }
    | { reason: 'new-epoch' }
  >;

/** Those, and the objections that only a teardown raises. */
export type TeardownObjection =
  | Objection
  | Readonly<
      | { reason: 'needed'; by: ObjectName }
      | { reason: 'needed'; finalizes: readonly ObjectName[] }
      | { reason: 'finalizers-unknown'; failure: string }
      | { reason: 'other-installation'; installation: string }
      | { reason: 'takes-unplanned'; object: ObjectName; isRecreated: boolean }
    >;
