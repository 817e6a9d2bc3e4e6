import { controllerFinalizers } from '@sexton/controllers';
import {
  API_SERVICE,
  CRD,
  compact,
  conditionOf,
  describeObject,
  dig,
  digList,
  digText,
  hasTerminalPhase,
  type Instant,
  type Json,
  kindDefinedIn,
  parseInstant,
} from '@sexton/model';
import { toRef } from '../object-ref.ts';
import type { Blocker } from './blocker.ts';
import { deadWebhooksFor } from './dead-webhooks.ts';
import type { FinalizerFacts } from './finalizers.ts';
import { finalizersOf, kubectl, leaf } from './leaf.ts';
import { MAX_FOLLOWED, type ObjectSource, type Present } from './source.ts';

const MAX_DEPTH = 10;

export interface Search {
  readonly source: ObjectSource;
  readonly now: Instant;
  explainFinalizers(object: Present, finalizers: readonly string[]): Promise<FinalizerFacts[]>;
}

/** What one step finds: objects that must go first, and blockers at which the chain ends. */
type Waits = readonly (Present | Blocker)[];

/** What each of Kubernetes' own finalizers waits for. */
const WAITS_OF = new Map<string, (object: Present, search: Search) => Promise<Waits>>([
  ['kubernetes', ofNamespace],
  ['foregroundDeletion', ofOwner],
  ['customresourcecleanup.apiextensions.k8s.io', ofDefinition],
  ['kubernetes.io/pvc-protection', ofClaim],
  ['kubernetes.io/pv-protection', ofVolume],
]);

/** Follows a terminating object to the leaves that it waits for. It goes no further than the caller takes. */
export async function* blockersOf(
  object: Present,
  search: Search,
  via: readonly Present[] = [],
  met = new Set<string>([object.uid]),
): AsyncGenerator<Blocker> {
  for (const wait of await waitsOf(object, search)) {
    const key = 'reason' in wait ? [wait.uid, wait.reason, ...wait.finalizers].join('/') : wait.uid;
    if (met.has(key)) continue;
    met.add(key);
    const chain = wait.uid === object.uid ? via : [...via, object];
    if ('reason' in wait) yield { ...wait, via: chain.slice(1).map(toRef) };
    else if (via.length < MAX_DEPTH) yield* blockersOf(wait, search, chain, met);
  }
}

async function waitsOf(object: Present, search: Search): Promise<Waits> {
  if (!isTerminating(object)) {
    const webhooks = await deadWebhooksFor(object, 'DELETE', search.source);
    return webhooks.length > 0
      ? webhooks
      : [leaf(object, 'not-deleted', 'It must go first, and nothing has deleted it yet.')];
  }
  const finalizers = finalizersOf(object);
  const waits: (Present | Blocker)[] = [];
  for (const finalizer of finalizers)
    waits.push(...((await WAITS_OF.get(finalizer)?.(object, search)) ?? []));
  if (object.kind === 'Pod') waits.push(...(await ofPod(object, search)));
  // A finalizer of Kubernetes' own is to blame only if it has nothing left to wait for.
  const overdue = waits.length > 0 ? controllerFinalizers({ finalizers }) : finalizers;
  if (overdue.length === 0) return waits;
  const facts = await search.explainFinalizers(object, overdue);
  return [
    ...(await deadWebhooksFor(object, 'UPDATE', search.source)),
    ...waits,
    ...facts.map((each) => ({ ...leaf(object, 'finalizer', each.detail), ...each })),
  ];
}

async function ofNamespace(namespace: Present, { source }: Search): Promise<Waits> {
  const messageOf = (type: string): string | undefined =>
    digText(conditionOf(namespace.body, type), 'message');
  const undiscovered = messageOf('NamespaceDeletionDiscoveryFailure');
  const apis = (undiscovered && (await source.list(API_SERVICE, ''))) || [];
  const unavailable = apis.flatMap((api) => ofApi(api) ?? []);
  const all = await source.contentsOf(namespace.name);
  // Pods go before the rest, so what has not been deleted yet may only be waiting its turn.
  const contents = all.some(isTerminating) ? all.filter(isTerminating) : all;
  // The namespace controller says what is left, also of kinds that Sexton does not see.
  const unseen = [
    unavailable.length === 0 && undiscovered,
    ...['NamespaceDeletionContentFailure', 'NamespaceContentRemaining', 'NamespaceFinalizersRemaining'].map(
      (type) => contents.length === 0 && messageOf(type),
    ),
  ].filter(Boolean);
  const detail = `Sexton does not see what it waits for. Kubernetes says: ${unseen.join('. ')}.`;
  return compact<Present | Blocker>([
    ...unavailable,
    ...contents,
    unseen.length > 0 && leaf(namespace, 'unseen', detail),
  ]);
}

function ofApi(api: Present): Blocker | undefined {
  // An APIService has no other condition.
  const [condition] = digList(api.body, 'status', 'conditions');
  if (!condition || conditionOf(api.body, 'Available')) return undefined;
  const detail = `It is not available (${digText(condition, 'message') ?? digText(condition, 'reason')}), so Kubernetes cannot tell whether the Namespace is empty.`;
  return leaf(api, 'api-unavailable', detail, [
    { advice: 'Bring back the server behind it.', command: null },
    { advice: 'If that was removed for good, delete its registration too.', command: kubectl('delete', api) },
  ]);
}

async function ofOwner(owner: Present, { source }: Search): Promise<Waits> {
  const blocks = (reference: Json): boolean =>
    digText(reference, 'uid') === owner.uid && dig(reference, 'blockOwnerDeletion') === true;
  return (await source.dependentsOf(owner)).filter(({ body }) =>
    digList(body, 'metadata', 'ownerReferences').some(blocks),
  );
}

async function ofDefinition({ kind, body }: Present, { source }: Search): Promise<Waits> {
  const instances = kind === CRD ? await source.list(kindDefinedIn(body), '') : undefined;
  return instances?.slice(0, MAX_FOLLOWED) ?? [];
}

/** A claim stays while a Pod that has a Node mounts it, even if that Pod has finished. */
async function ofClaim(claim: Present, { source }: Search): Promise<Waits> {
  const pods = await source.list('Pod', claim.namespace);
  if (!pods) return [leaf(claim, 'unseen', 'A Pod may still use it. Sexton does not see Pods.')];
  const uses = ({ name, body }: Present): boolean =>
    digList(body, 'spec', 'volumes').some(
      (volume) =>
        digText(volume, 'persistentVolumeClaim', 'claimName') === claim.name ||
        (dig(volume, 'ephemeral') && `${name}-${digText(volume, 'name')}` === claim.name),
    );
  return pods
    .filter((pod) => digText(pod.body, 'spec', 'nodeName') && uses(pod))
    .map((pod) => userOf(claim, pod));
}

async function ofVolume(volume: Present, { source }: Search): Promise<Waits> {
  const [namespace = '', uid] = ['namespace', 'uid'].map((key) =>
    digText(volume.body, 'spec', 'claimRef', key),
  );
  const claims = uid ? await source.list('PersistentVolumeClaim', namespace) : [];
  if (!claims)
    return [leaf(volume, 'unseen', 'A claim may still be bound to it. Sexton does not see claims.')];
  return claims.filter((claim) => claim.uid === uid).map((claim) => userOf(volume, claim));
}

function userOf(used: Present, user: Present): Present | Blocker {
  if (isTerminating(user)) return user;
  const advice = hasTerminalPhase(user.body)
    ? 'It has finished, so delete it.'
    : `Copy out any data that you need first: once this stops using ${used.name}, that is deleted. Then delete this, or scale down what runs it.`;
  return leaf(user, 'in-use', `It still uses ${describeObject(used)}.`, [
    { advice, command: kubectl('delete', user) },
  ]);
}

/** A Pod goes when its kubelet says that its containers have stopped. */
async function ofPod(pod: Present, { source, now }: Search): Promise<Waits> {
  const name = digText(pod.body, 'spec', 'nodeName');
  if (!name || dig(pod.body, 'metadata', 'deletionGracePeriodSeconds') === 0) return [];
  const dueAt = parseInstant(digText(pod.body, 'metadata', 'deletionTimestamp')) ?? now;
  const nodes = await source.list('Node', '');
  const node = nodes?.find((each) => each.name === name);
  if (nodes && !conditionOf(node?.body, 'Ready'))
    return [
      leaf(
        pod,
        'node-down',
        `Its Node ${name} is ${node ? 'not ready' : 'gone'}, so no kubelet confirms that it has stopped.`,
        [
          { advice: 'Bring the Node back, and its kubelet finishes this.', command: null },
          {
            advice:
              'Force it only if the machine is off. Otherwise its containers may go on running beside their replacement.',
            command: kubectl('delete', pod, '--force', '--grace-period=0'),
          },
        ],
      ),
    ];
  if (dueAt > now) return [leaf(pod, 'shutting-down', `Its containers have until ${dueAt} to stop.`)];
  return [
    leaf(
      pod,
      'shutting-down',
      `Its containers were to stop by ${dueAt}, and the kubelet of ${name} has not confirmed that.`,
      [{ advice: "Its events, or the kubelet's log, say what hangs.", command: kubectl('describe', pod) }],
    ),
  ];
}

function isTerminating({ body }: Present): boolean {
  return dig(body, 'metadata', 'deletionTimestamp') !== undefined;
}
