import {
  addressOf,
  CRD,
  describeObject,
  isCustomKind,
  type Kind,
  NAMESPACE,
  type Named,
  Problem,
  splitKind,
} from '@sexton/model';

/** The order in which things go. Each stage still has all that the later ones provide. */
export const STAGES: readonly {
  readonly name: string;
  readonly kinds: readonly string[] | 'custom' | 'other';
}[] = [
  // Their finalizers need their operator, its rights and its webhooks.
  { name: 'custom resources', kinds: 'custom' },
  // One whose backend is gone blocks writes, or discovery and with it every Namespace's deletion.
  {
    name: 'webhooks and APIs',
    kinds: [
      'MutatingWebhookConfiguration',
      'ValidatingWebhookConfiguration',
      'MutatingAdmissionPolicy',
      'MutatingAdmissionPolicyBinding',
      'ValidatingAdmissionPolicy',
      'ValidatingAdmissionPolicyBinding',
      'APIService',
    ],
  },
  {
    name: 'workloads',
    kinds: [
      'CronJob',
      'DaemonSet',
      'Deployment',
      'HorizontalPodAutoscaler',
      'Ingress',
      'Job',
      'Pod',
      'PodDisruptionBudget',
      'ReplicaSet',
      'ReplicationController',
      'Service',
      'StatefulSet',
    ],
  },
  { name: 'configuration and RBAC', kinds: 'other' },
  { name: 'CRDs', kinds: ['CustomResourceDefinition'] },
  { name: 'Namespaces', kinds: ['Namespace'] },
  // While they exist, Helm lists the release, and a teardown can be run again.
  { name: "Helm's records", kinds: [] },
];

export function stageOf(kind: Kind): number {
  const stageWith = (fits: (kinds: (typeof STAGES)[number]['kinds']) => boolean): number =>
    STAGES.findIndex(({ kinds }) => fits(kinds));
  if (isCustomKind(kind)) return stageWith((kinds) => kinds === 'custom');
  const listed = stageWith((kinds) => Array.isArray(kinds) && kinds.includes(splitKind(kind).name));
  return listed >= 0 ? listed : stageWith((kinds) => kinds === 'other');
}

export function isWebhookConfiguration({ kind }: Pick<Named, 'kind'>): boolean {
  return /^(Mutating|Validating)WebhookConfiguration\.admissionregistration\.k8s\.io$/.test(kind);
}

/**
 * The stage of the workloads begins with the objects whose finalizers a workload may have to remove. Among those,
 * any that could be a controller, or that a controller could need, go later. The rest of the stage goes last.
 */
const PHASES = ['objects', 'workloads', 'containers', 'rights', 'rest'] as const;
export type Phase = (typeof PHASES)[number];

/** Where an object goes, unless it depends on one that goes sooner. */
export function placeOf(kind: Kind, early?: Phase): Place {
  const [stage, workloads] = [stageOf(kind), stageOf('Pod')];
  return early && stage >= workloads
    ? { stage: workloads, phase: PHASES.indexOf(early), depth: 0 }
    : { stage, phase: PHASES.indexOf('rest'), depth: 0 };
}

export function byPlace(a: Place, b: Place): number {
  return byPhase(a, b) || a.depth - b.depth;
}

function byPhase(a: Place, b: Place): number {
  return a.stage - b.stage || a.phase - b.phase;
}

export interface Place {
  stage: number;
  phase: number;
  /** How many objects of its phase must go before it, one after the other. */
  depth: number;
}

interface Node<Item> extends Place {
  readonly item: Item;
  readonly needs: Node<Item>[];
  readonly neededBy: Node<Item>[];
}

/**
 * An object goes before all that it depends on, its Namespace and its CRD among that. Where this
 * goes against the stages, it moves up: what it needs cannot wait, as that may need an operator.
 * It throws if the dependencies make a cycle.
 */
export function placesInOrder<Item extends Named>(
  items: readonly Item[],
  early: (item: Item) => Phase | undefined = () => undefined,
): Map<Item, Place> {
  const nodes = new Map(
    items.map((item): [string, Node<Item>] => [
      addressOf(item),
      {
        item,
        ...placeOf(item.kind, early(item)),
        ...(item.role === 'record' && { stage: STAGES.length - 1 }),
        needs: [],
        neededBy: [],
      },
    ]),
  );
  for (const node of nodes.values()) {
    const { namespace, crd, dependsOn } = node.item;
    const containers = [
      addressOf({ kind: NAMESPACE, namespace: '', name: namespace }),
      addressOf({ kind: CRD, namespace: '', name: crd ?? '' }),
    ];
    for (const address of new Set([...dependsOn, ...containers])) {
      const needed = nodes.get(address);
      needed?.neededBy.push(node);
      if (needed) node.needs.push(needed);
    }
  }

  const waiting = new Map([...nodes.values()].map((node) => [node, node.neededBy.length]));
  const order = [...nodes.values()].filter(({ neededBy }) => neededBy.length === 0);
  for (const node of order) {
    waiting.delete(node);
    for (const needed of node.needs) {
      waiting.set(needed, (waiting.get(needed) ?? 0) - 1);
      if (waiting.get(needed) === 0) order.push(needed);
    }
  }
  if (waiting.size > 0) refuseCycle(cycleAmong(new Set(waiting.keys())).map(({ item }) => item));

  for (const node of order.toReversed())
    for (const needed of node.needs)
      if (byPhase(needed, node) < 0) [node.stage, node.phase] = [needed.stage, needed.phase];
  for (const node of order) {
    for (const needed of node.needs)
      if (byPhase(needed, node) === 0) needed.depth = Math.max(needed.depth, node.depth + 1);
  }
  return new Map(order.map(({ item, stage, phase, depth }) => [item, { stage, phase, depth }]));
}

/** Each of these is needed by another of them, so following those needs ends in a cycle. */
function cycleAmong<Item>(stuck: ReadonlySet<Node<Item>>): Node<Item>[] {
  const path = new Set<Node<Item>>();
  let [node] = stuck;
  for (; node && !path.has(node); node = node.neededBy.find((each) => stuck.has(each))) path.add(node);
  const walked = [...path];
  return walked.slice(node ? walked.indexOf(node) : 0).reverse();
}

function refuseCycle(cycle: readonly Named[]): never {
  const lines = cycle.slice(0, 20).map((each, index) => {
    const needed = cycle[(index + 1) % cycle.length] ?? each;
    return `\n  ${each.source}: ${describeObject(each)} needs ${describeObject(needed)}`;
  });
  throw new Problem(
    'input',
    `The depends-on annotations make a cycle, so nothing was deleted.${lines.join('')}`,
  );
}
