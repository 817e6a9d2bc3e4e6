import { NAMESPACE } from '../../../kinds/kind.ts';
import { addressOf, type ObjectName } from '../../../objects/identity.ts';
import { hasChange } from '../../../records/decider-version.ts';
import type { InvalidLink, LinkContext, NamedTrigger } from '../../link-source.ts';
import { labelOf } from '../../metadata.ts';
import { KYVERNO_POLICIES } from './policies.ts';

const PREFIX = 'generate.kyverno.io/';
const MAX_LABEL_LENGTH = 63;

/** A policy, and the rule in it. The rule's name is empty for the two kinds that have no rules. */
export interface PolicyRef extends ObjectName {
  readonly ruleName: string;
}

/** What Kyverno's labels say about a downstream. */
export interface KyvernoLabels {
  readonly named: NamedTrigger | InvalidLink;
  /** Every policy that could have left these labels, the likeliest first. */
  readonly policies: readonly [PolicyRef, ...PolicyRef[]];
  readonly isClone: boolean;
  /** Its `managed-by` label, by which Kyverno selects what it deletes. */
  readonly manager: string | undefined;
}

type Label = (key: string) => string | undefined;

/** Null for an object that Kyverno did not generate, and for the source of a clone. */
export function readKyvernoLabels(context: LinkContext): KyvernoLabels | null {
  const { body, decider } = context;
  const label: Label = (key) => labelOf(body, PREFIX + key);
  const name = label('policy-name');
  const isClone = (label('source-uid') ?? label('source-name')) !== undefined;
  const isExact = hasChange(decider, 'kyverno-intent');
  // A clone copies all of its source's labels, the one that marks a source included.
  const isSource = label('clone-source') !== undefined && !(isClone && isExact);
  if (!name || isSource) return null;

  const [namespace = '', ruleName = ''] = ['policy-namespace', 'rule-name'].map(label);
  // Only the older two kinds have rules.
  const [clusterKind, namespacedKind] = ruleName
    ? [KYVERNO_POLICIES.cluster, KYVERNO_POLICIES.namespaced]
    : [KYVERNO_POLICIES.generating, KYVERNO_POLICIES.namespacedGenerating];
  const policy = { kind: namespace ? namespacedKind : clusterKind, namespace, name, ruleName };
  const others = isExact ? otherPoliciesNamed(policy, context.object, label, isClone) : [];
  return {
    named: readTrigger(context, label),
    policies: [policy, ...others],
    isClone,
    manager: labelOf(body, 'app.kubernetes.io/managed-by'),
  };
}

/**
 * The two newer kinds label a downstream with the policy's name, but not with its kind or namespace, so several
 * policies can fit. A namespaced one acts in its trigger's namespace. When one of them clones a downstream of an
 * older kind, the clone inherits its `rule-name`.
 */
function otherPoliciesNamed(
  policy: PolicyRef,
  object: ObjectName,
  label: Label,
  isClone: boolean,
): PolicyRef[] {
  const hasNewerLabels = label('trigger-name') !== undefined && label('trigger-uid') !== undefined;
  if (policy.ruleName && !(isClone && hasNewerLabels)) return [];
  return [...new Set(['', label('trigger-namespace') ?? '', object.namespace])]
    .map((namespace) => ({
      kind: namespace ? KYVERNO_POLICIES.namespacedGenerating : KYVERNO_POLICIES.generating,
      namespace,
      name: policy.name,
      ruleName: '',
    }))
    .filter((each) => addressOf(each) !== addressOf(policy));
}

function readTrigger(context: LinkContext, label: Label): NamedTrigger | InvalidLink {
  const [kind, group, namespace, name, uid] = ['kind', 'group', 'namespace', 'name', 'uid'].map((field) =>
    label(`trigger-${field}`),
  );
  const mayBeCut = name?.length === MAX_LABEL_LENGTH && kind !== NAMESPACE;
  if (mayBeCut && uid === undefined) {
    const detail = `The label ${PREFIX}trigger-name may have been cut short, and there is no trigger-uid beside it.`;
    return { action: 'hold', reason: 'link-invalid', detail };
  }
  const seen = uid ? context.withUid(uid, 'current') : undefined;
  return context.resolve({
    fields: {
      // An empty group is the core group, which is spelled with its version.
      kind: kind && group !== undefined ? `${kind}.${group || 'v1'}` : kind,
      namespace,
      name: seen?.name ?? (mayBeCut ? undefined : name),
      uid,
    },
    mayLackName: true,
    describe: (field) => `The label ${PREFIX}trigger-${field}`,
  });
}
