import { z } from 'zod';
import type { Json } from '../json/json.ts';
import type { Kind } from '../kinds/kind.ts';
import type { Identity, ObjectName, TriggerRef } from '../objects/identity.ts';
import type { Instant } from '../time/instant.ts';

export type LinkField = 'kind' | 'namespace' | 'name' | 'uid';

/** A link as an object spells it. */
export interface SpelledLink {
  readonly fields: Partial<Record<LinkField, string | undefined>>;
  readonly mayLackName?: boolean;
  /** What to call a field in a message. */
  describe(field: LinkField): string;
}

export interface NamedTrigger {
  readonly trigger: TriggerRef;
  /** Kinds in other groups that the link could also mean, as Knative has a Service. */
  readonly lookalikes: readonly string[];
}

/** The hold for a link that names no one trigger. */
export interface InvalidLink {
  readonly action: 'hold';
  readonly reason: 'link-invalid' | 'trigger-kind-unknown';
  readonly detail: string;
}

/** What one rule of a policy intends for its downstreams. A policy without rules counts as one rule with no name. */
export const policyRule = z.object({
  name: z.string(),
  synchronize: z.boolean(),
  outlivesPolicy: z.boolean(),
});
export type DownstreamPolicy = z.infer<typeof policyRule>;

/** What the log knows of an object, living or gone. */
export interface RecordedObject extends Identity {
  readonly position: number;
  readonly createdAt: Instant | null;
  readonly terminating: boolean;
  readonly goneAt: Instant | null;
  readonly goneEvidence: string | null;
}

/** A downstream, and all that a link source may look up about it. */
export interface LinkContext {
  readonly object: RecordedObject;
  readonly body: Json;
  readonly decider: number;
  resolve(link: SpelledLink): NamedTrigger | InvalidLink;
  /** The last object to have a name, in the current epoch. */
  named(name: ObjectName): RecordedObject | undefined;
  withUid(uid: string, epoch: 'current' | 'any'): RecordedObject | undefined;
  bodyOf(uid: string): Json | undefined;
  policyRulesOf(uid: string): readonly DownstreamPolicy[];
  /** Undefined if no watch covers the name. `livePosition` is null until the first list is complete. */
  coverageOf(name: ObjectName): { readonly state: string; readonly livePosition: number | null } | undefined;
  isServed(kind: Kind): boolean;
  crdOf(kind: Kind): RecordedObject | undefined;
}

/** What the policy behind a downstream intends for it. `because` is a clause for the verdict's detail. */
export type PolicyIntent =
  | { readonly type: 'stays'; readonly policy: RecordedObject; readonly because: string }
  | { readonly type: 'goes-with-trigger' | 'goes-with-policy'; readonly policy: RecordedObject }
  | { readonly type: 'unknown'; readonly policy: ObjectName; readonly because: string };

export interface PolicyLink {
  readonly named: NamedTrigger | InvalidLink;
  readonly intent: PolicyIntent;
}

/** A tool whose policies generate objects for triggers. */
export interface LinkSource {
  /** The value of `triggerGone.from` that selects it. */
  readonly name: string;
  readonly policyKinds: readonly Kind[];
  /** How the names of the tool's CRDs end. */
  readonly crdSuffix: string;
  /** What the state keeps of a policy, since a deleted policy's body is not kept. */
  rulesOf(kind: Kind, policy: Json | undefined): DownstreamPolicy[];
  /** Null for an object that the tool did not generate. */
  read(context: LinkContext): PolicyLink | null;
}
