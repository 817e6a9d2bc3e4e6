import {
  API_SERVICE,
  addTo,
  BINDINGS,
  describeObject,
  dig,
  digList,
  digText,
  type Json,
  type Kind,
  kindOf,
  matchesSelector,
  memoizedFor,
  type ObjectName,
  POD_SPECS,
  podOf,
  RBAC_GROUP,
  type Selector,
  uniqueBy,
} from '@sexton/model';
import { listed } from '../caveats.ts';
import { whyShipped } from './installations.ts';
import type { Inventory, Scanned } from './inventory.ts';
import type { Leftover } from './report.ts';

/** For each kind, its sets of targets. It does nothing once all of one set are gone. Null is a target that cannot be gone, such as a URL. */
type TargetsOf = (object: Scanned) => (ObjectName | null)[][];

const named = (kind: Kind, reference: Json | undefined, home: string): ObjectName | null => {
  const name = digText(reference, 'name');
  return name ? { kind, namespace: digText(reference, 'namespace') ?? home, name } : null;
};

const ofBinding: TargetsOf = ({ content, namespace }) => [
  [
    named(
      `${digText(content, 'roleRef', 'kind')}.${RBAC_GROUP}`,
      content.roleRef,
      digText(content, 'roleRef', 'kind') === 'Role' ? namespace : '',
    ),
  ],
  digList(content, 'subjects').map((subject) =>
    digText(subject, 'kind') === 'ServiceAccount' ? named('ServiceAccount', subject, namespace) : null,
  ),
];

const ofWebhooks: TargetsOf = ({ content }) => [
  digList(content, 'webhooks').map((webhook) =>
    named('Service', dig(webhook, 'clientConfig', 'service'), ''),
  ),
];

const TARGETS = new Map<Kind, TargetsOf>([
  ...BINDINGS.map((kind) => [kind, ofBinding] as const),
  ['MutatingWebhookConfiguration.admissionregistration.k8s.io', ofWebhooks],
  ['ValidatingWebhookConfiguration.admissionregistration.k8s.io', ofWebhooks],
  [API_SERVICE, ({ content }) => [[named('Service', dig(content, 'spec', 'service'), '')]]],
  [
    'HorizontalPodAutoscaler.autoscaling',
    ({ content, namespace }) => {
      const target = dig(content, 'spec', 'scaleTargetRef');
      return [
        [
          named(
            kindOf(digText(target, 'apiVersion') ?? '', digText(target, 'kind') ?? ''),
            target,
            namespace,
          ),
        ],
      ];
    },
  ],
  [
    'Ingress.networking.k8s.io',
    ({ content, namespace }) => {
      const paths = digList(content, 'spec', 'rules').flatMap((rule) => digList(rule, 'http', 'paths'));
      const backends = [
        dig(content, 'spec', 'defaultBackend'),
        ...paths.map((path) => dig(path, 'backend')),
      ].filter(Boolean);
      // For AWS's controller, that port means an action in an annotation, and there is no such Service.
      const isAction = (backend: Json | undefined): boolean =>
        digText(backend, 'service', 'port', 'name') === 'use-annotation';
      return [
        backends.map((backend) =>
          isAction(backend) ? null : named('Service', dig(backend, 'service'), namespace),
        ),
      ];
    },
  ],
]);

const POD_SELECTORS = new Map<Kind, (content: Json) => Json | undefined>([
  [
    'Service',
    (content) =>
      digText(content, 'spec', 'type') === 'ExternalName'
        ? undefined
        : { matchLabels: dig(content, 'spec', 'selector') ?? {} },
  ],
  ['PodDisruptionBudget.policy', (content) => dig(content, 'spec', 'selector')],
  ['NetworkPolicy.networking.k8s.io', (content) => dig(content, 'spec', 'podSelector')],
]);

export function findDangling(inventory: Inventory, object: Scanned): Leftover | undefined {
  for (const targets of TARGETS.get(object.kind)?.(object) ?? []) {
    const gone = targets.flatMap((target) => (target && inventory.isGone(target) ? target : []));
    if (gone.length === 0 || gone.length < targets.length) continue;
    const names = uniqueBy(gone, describeObject).map(describeObject);
    const evidence = `It is for ${listed(names)}, which ${names.length > 1 ? 'do' : 'does'} not exist.`;
    // Charts ship bindings for accounts and roles that their users may add.
    const doubt = BINDINGS.includes(object.kind) && whyShipped(inventory, object, false);
    return dangling('target-gone', evidence, doubt || undefined);
  }
  return selectingNothing(inventory, object);
}

/** By namespace, the labels of each Pod, and of each template for Pods. A workload that is scaled to zero still has a use for its Service. */
const podLabelsIn = memoizedFor((inventory: Inventory) => {
  const labels = new Map<string, Json[]>();
  for (const workload of [...POD_SPECS.keys()].flatMap((kind) => inventory.ofKind(kind)))
    addTo(labels, workload.namespace, dig(podOf(workload), 'metadata', 'labels') ?? {});
  return labels;
});

function selectingNothing(inventory: Inventory, object: Scanned): Leftover | undefined {
  const { kind, namespace, content } = object;
  const { matchLabels = {}, matchExpressions = [] } = (POD_SELECTORS.get(kind)?.(content) ?? {}) as Selector;
  const terms = [
    ...Object.entries(matchLabels).map((label) => label.join('=')),
    ...matchExpressions.map(({ key }) => key),
  ];
  if (terms.length === 0 || ![...POD_SPECS.keys()].every((each) => inventory.isRead(each, namespace)))
    return undefined;
  if (
    podLabelsIn(inventory)
      .get(namespace)
      ?.some((labels) => matchesSelector({ matchLabels, matchExpressions }, labels))
  )
    return undefined;
  // A Service for one Pod of a StatefulSet is of use again when that is scaled up.
  const set = matchLabels['statefulset.kubernetes.io/pod-name']?.replace(/-\d+$/, '');
  if (set && !inventory.isGone({ kind: 'StatefulSet.apps', namespace, name: set })) return undefined;
  const fact = `No Pod, and no template for Pods, has its labels ${terms.join(', ')}.`;
  return dangling('selects-nothing', fact, whyShipped(inventory, object, false));
}

/** Only a target that is named, and gone, is proof. */
function dangling(reason: Leftover['reason'], fact: string, doubt: string | undefined): Leftover {
  const confidence = doubt ? 'low' : reason === 'target-gone' ? 'high' : 'medium';
  return { finding: 'dangling', reason, confidence, evidence: doubt ? `${fact} ${doubt}` : fact };
}
