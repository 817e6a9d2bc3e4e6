import { person } from '@sexton/model';
import { z } from 'zod';
import { objectRef } from '../object-ref.ts';

const text = z.string();

export const statusProblem = z.object({ code: text, message: text, next: text });
export type StatusProblem = z.infer<typeof statusProblem>;

export const kindStatus = z.object({
  group: text,
  kind: text,
  /** Of a kind that is watched in several namespaces, the worst. */
  state: text,
  reason: text.nullable(),
  message: text.nullable(),
  missingVerbs: z.array(text),
  /** The namespaces in this state; empty if the kind is watched across the cluster. */
  namespaces: z.array(text),
  since: text,
  /** How long ago the view was last known to be current. */
  ageSeconds: z.number().nullable(),
});
export type KindStatus = z.infer<typeof kindStatus>;

export const status = z.object({
  healthy: z.boolean(),
  paused: z.object({ at: text, by: person, note: text.nullable() }).nullable(),
  at: text,
  position: z.int(),
  headHash: text,
  /** The last record that has been pruned. */
  pruned: z.object({ position: z.int(), at: text }).nullable(),
  cluster: z
    .object({
      server: text,
      uid: text.nullable(),
      epoch: z.int(),
      epochAt: text,
      namespaces: z.array(text),
      missingNamespaces: z.array(text),
      /** The kinds that are left out on purpose. */
      ignored: z.array(text),
    })
    .nullable(),
  leaders: z.array(z.object({ role: text, state: text, process: text, heartbeatAt: text })),
  /** In records. Projections commit with the log, so theirs is zero whenever a store answers at all. */
  lag: z.object({ projections: z.int(), planner: z.int() }),
  /** Deletions that are due and have no request on its way. */
  work: z.object({ waiting: z.int(), oldestAgeSeconds: z.number().nullable() }),
  /** Objects whose deletion is not over, by rule and state. */
  open: z.array(z.object({ rule: text.nullable(), state: text, count: z.int() })),
  /** The rules that are not enforced, and so only would hold. A caller with limited rights gets those in `open`. */
  dryRunRules: z.array(text),
  outcomes: z.array(z.object({ rule: text.nullable(), outcome: text, count: z.int() })),
  rules: z.array(
    z.object({
      name: text,
      /** CleanupRule, GenerateRule or Controller. */
      kind: text,
      /** It is gone, and its `onRuleDelete` has yet to be carried out. */
      removed: z.boolean(),
      version: z.int(),
      source: text,
      mode: text.nullable(),
      kinds: z.array(text),
      problem: text.nullable(),
      /** `used` is the deletions in the window, with those that are due or in grace. */
      budget: z.object({ max: z.int(), per: text, used: z.int(), tripped: z.boolean() }).nullable(),
      /** Another rule with its name, in the cluster, is ignored. */
      hidesClusterRule: z.boolean(),
    }),
  ),
  generation: z.object({
    /** What the GenerateRules want, by rule and state. */
    downstreams: z.array(z.object({ rule: text, state: text, count: z.int() })),
    /** The triggers that still have a finalizer of which they should be rid, and the first few with the cause. */
    waitingCount: z.int(),
    waiting: z.array(objectRef.extend({ rule: text, since: text, reason: text, detail: text })),
  }),
  kinds: z.array(kindStatus),
  problems: z.array(statusProblem),
  /** What waits for a person. Sexton is working as it should, so these leave it healthy. */
  notices: z.array(statusProblem),
  /** Manifests that would grant what the forbidden kinds lack. */
  rbac: z.array(z.record(text, z.unknown())),
  /** Whose token asked, and what that allows. It is absent where no token is needed, and all is allowed. */
  caller: z
    .object({ username: text, mayViewAll: z.boolean(), mayViewRules: z.boolean(), mayPause: z.boolean() })
    .optional(),
});
export type Status = z.infer<typeof status>;
