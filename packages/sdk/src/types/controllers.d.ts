import type * as admission from 'kubernetes-types/admissionregistration/v1.js';
import type * as apps from 'kubernetes-types/apps/v1.js';
import type * as autoscaling from 'kubernetes-types/autoscaling/v2.js';
import type * as batch from 'kubernetes-types/batch/v1.js';
import type * as core from 'kubernetes-types/core/v1.js';
import type * as discovery from 'kubernetes-types/discovery/v1.js';
import type * as meta from 'kubernetes-types/meta/v1.js';
import type * as networking from 'kubernetes-types/networking/v1.js';
import type * as policy from 'kubernetes-types/policy/v1.js';
import type * as rbac from 'kubernetes-types/rbac/v1.js';
import type * as scheduling from 'kubernetes-types/scheduling/v1.js';
import type * as storage from 'kubernetes-types/storage/v1.js';

/** The type of each kind, under its name and group. Add your own with `declare module 'kube-sexton'`. */
export interface Kinds {
  ConfigMap: core.ConfigMap;
  Endpoints: core.Endpoints;
  LimitRange: core.LimitRange;
  Namespace: core.Namespace;
  Node: core.Node;
  PersistentVolume: core.PersistentVolume;
  PersistentVolumeClaim: core.PersistentVolumeClaim;
  Pod: core.Pod;
  ResourceQuota: core.ResourceQuota;
  Secret: core.Secret;
  Service: core.Service;
  ServiceAccount: core.ServiceAccount;
  'MutatingWebhookConfiguration.admissionregistration.k8s.io': admission.MutatingWebhookConfiguration;
  'ValidatingWebhookConfiguration.admissionregistration.k8s.io': admission.ValidatingWebhookConfiguration;
  'DaemonSet.apps': apps.DaemonSet;
  'Deployment.apps': apps.Deployment;
  'ReplicaSet.apps': apps.ReplicaSet;
  'StatefulSet.apps': apps.StatefulSet;
  'HorizontalPodAutoscaler.autoscaling': autoscaling.HorizontalPodAutoscaler;
  'CronJob.batch': batch.CronJob;
  'Job.batch': batch.Job;
  'EndpointSlice.discovery.k8s.io': discovery.EndpointSlice;
  'Ingress.networking.k8s.io': networking.Ingress;
  'IngressClass.networking.k8s.io': networking.IngressClass;
  'NetworkPolicy.networking.k8s.io': networking.NetworkPolicy;
  'PodDisruptionBudget.policy': policy.PodDisruptionBudget;
  'ClusterRole.rbac.authorization.k8s.io': rbac.ClusterRole;
  'ClusterRoleBinding.rbac.authorization.k8s.io': rbac.ClusterRoleBinding;
  'Role.rbac.authorization.k8s.io': rbac.Role;
  'RoleBinding.rbac.authorization.k8s.io': rbac.RoleBinding;
  'PriorityClass.scheduling.k8s.io': scheduling.PriorityClass;
  'StorageClass.storage.k8s.io': storage.StorageClass;
}

/** A kind that has no entry in `Kinds`. */
export interface AnyObject {
  apiVersion?: string;
  kind?: string;
  metadata?: meta.ObjectMeta;
  [field: string]: unknown;
}

/** `string & {}` lets any text through, and still has an editor suggest the known kinds. */
export type Kind = keyof Kinds | (string & {});

type TypeOf<K> = K extends keyof Kinds ? Kinds[K] : AnyObject;

/** An object as the log has it. Each secret value in it is the text `[redacted]`. */
export type Recorded<K> = Omit<TypeOf<K>, never> & {
  apiVersion: string;
  kind: string;
  metadata: meta.ObjectMeta & { name: string; uid: string };
};

type Named = { metadata: meta.ObjectMeta & { name: string } };

/** An object that should exist, of one of some kinds. */
export type Manifest<K = Kind> = K extends keyof Kinds
  ? Kinds[K] & Named & { apiVersion: string; kind: K extends `${infer Name}.${string}` ? Name : K }
  : AnyObject & Named & { apiVersion: string; kind: string };

export interface Selector {
  matchLabels?: Record<string, string>;
  matchExpressions?: {
    key: string;
    operator: 'In' | 'NotIn' | 'Exists' | 'DoesNotExist';
    values?: string[];
  }[];
}

export interface CallContext<Input, Result> {
  /** A UUID. It is the same in every call for one resource, from its first create to its removal. */
  readonly key: string;
  /** It aborts when the call's 30 s are up. Pass it on. */
  readonly signal: AbortSignal;
  /** The last create or update that succeeded, if any has. */
  readonly previous: { readonly input: Input; readonly result: Result } | undefined;
}

/** Something outside the cluster. Any call can be made more than once. One that throws is tried again. */
export interface ResourceDefinition<Input, Result> {
  readonly name: string;
  /** The fields of the result to keep out of the log, such as `credentials.password`. */
  readonly secret?: readonly string[];
  create(input: Input, context: Omit<CallContext<Input, never>, 'previous'>): Promise<Result>;
  /** If it returns nothing, the last result stands. */
  // biome-ignore lint/suspicious/noConfusingVoidType: a function with no `return` gives void.
  update?(input: Input, context: CallContext<Input, NoInfer<Result>>): Promise<NoInfer<Result> | void>;
  /** It is also called if no create is known to have succeeded. Return `'absent'` if there was nothing to remove. */
  remove(input: Input, context: CallContext<Input, NoInfer<Result>>): Promise<unknown>;
}

export interface WantedResource {
  readonly resource: string;
  readonly input: unknown;
}

/** Call it in `reconcile` to say that one should exist. */
export interface Resource<Input = never, Result = unknown> {
  (input: Input): WantedResource;
  readonly name: string;
  /** For tests of the resource's own code. */
  readonly definition: { create(input: Input, context: never): Promise<Result> };
}

/** Every read is noted, and a change to its answer runs `reconcile` again. */
export interface Context {
  /** The time of this run. Its passing does not run `reconcile` again, but `requeueAfter` does. */
  readonly now: Date;
  /** The namespace is by default the object's own. */
  get<K extends Kind>(
    kind: K,
    name: string,
    options?: { namespace?: string | undefined },
  ): Recorded<K> | undefined;
  /** In order of namespace and name. The namespace `*` is all of them. */
  list<K extends Kind>(
    kind: K,
    options?: { namespace?: string | undefined; selector?: Selector },
  ): Recorded<K>[];
  /** What the resource under this name last returned. Undefined until its create has succeeded. */
  result<Result>(resource: Resource<never, Result>, name: string): Result | undefined;
}

export interface Reconciled<For = Kind, Makes = Kind> {
  /** What it made before and is not here any more is deleted. */
  readonly objects?: readonly Manifest<Makes>[];
  readonly resources?: Readonly<Record<string, WantedResource | undefined>>;
  readonly status?: 'status' extends keyof TypeOf<For> ? TypeOf<For>['status'] : never;
  /** A duration, such as `30s` or `1h`. */
  readonly requeueAfter?: string | undefined;
}

export interface ControllerDefinition<For extends Kind = Kind, Makes extends Kind = Kind> {
  readonly name: string;
  /** As a rule's `match`. */
  readonly for: {
    readonly kinds: readonly For[];
    readonly namespaces?: readonly string[];
    readonly namespaceSelector?: Selector;
    readonly selector?: Selector;
    readonly condition?: string;
  };
  /** Default: `DryRun`, which records what it would do, and does none of it. */
  readonly mode?: 'DryRun' | 'Enforce';
  /** The kinds of the objects that it returns. With this, those are type-checked, and `sexton rbac` grants them. */
  readonly makes?: readonly Makes[];
  /** The other kinds that it reads. They are watched whatever `--watch` says. */
  readonly reads?: readonly Kind[];
  readonly resources?: readonly Resource[];
  /** How long an object or a resource outlives the need for it. Default: `0s`. */
  readonly grace?: string;
  /** Default: 100 deletions in `10m`. */
  readonly budget?: { readonly max?: number; readonly per?: string };
  /** Synchronous and pure. */
  reconcile(object: Recorded<For>, context: Context): Reconciled<NoInfer<For>, NoInfer<Makes>>;
}

/** A controller of any kinds. */
export interface Controller {
  readonly name: string;
  reconcile(object: never, context: Context): object;
}

/** @public */
export function defineController<const For extends Kind, const Makes extends Kind = Kind>(
  definition: ControllerDefinition<For, Makes>,
): ControllerDefinition<For, Makes>;

/** @public */
export function defineResource<Input, Result>(
  definition: ResourceDefinition<Input, Result>,
): Resource<Input, Result>;

/** As the flags of `sexton run`, with the same defaults. */
export interface RunOptions {
  /** Definitions, or the paths of files. */
  readonly controllers?: readonly (Controller | string)[];
  readonly kubeconfig?: string;
  readonly context?: string;
  readonly store?: string;
  readonly redis?: string;
  /** The API is served only if `listen` is given. */
  readonly roles?: readonly ('watcher' | 'planner' | 'worker' | 'api')[];
  readonly listen?: string;
  readonly rules?: readonly string[];
  readonly watch?: readonly string[];
  readonly ignore?: readonly string[];
  readonly namespaces?: readonly string[];
  readonly redact?: readonly string[];
  readonly protect?: readonly string[];
  readonly retain?: string;
  readonly qps?: number;
  readonly logLevel?: 'debug' | 'info' | 'warn';
  readonly signal?: AbortSignal;
}

/**
 * Runs Sexton in this process. It resolves once the signal has aborted and the requests under way have ended.
 * @public
 */
export function run(options: RunOptions): Promise<void>;
