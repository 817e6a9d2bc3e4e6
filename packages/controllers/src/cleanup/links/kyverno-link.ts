import type { Candidate } from '@sexton/guards';
import {
  addressOf,
  digText,
  type Finding,
  hasChange,
  KYVERNO_POLICIES,
  NAMESPACE,
  type ObjectName,
} from '@sexton/model';
import { inThisEpoch, rowOf } from '@sexton/state';
import { type NamedTrigger, resolveLink } from './resolve-link.ts';

const PREFIX = 'generate.kyverno.io/';
const MAX_LABEL_LENGTH = 63;

/** A policy, and the rule in it. The rule's name is empty for the two kinds that have no rules. */
export interface PolicyRef extends ObjectName {
  readonly ruleName: string;
}

/** What Kyverno's labels say about a downstream. */
export interface KyvernoLink {
  readonly named: NamedTrigger | Finding;
  /** Every policy that could have left these labels, the likeliest first. */
  readonly policies: readonly [PolicyRef, ...PolicyRef[]];
  readonly isClone: boolean;
  /** Its `managed-by` label, by which Kyverno selects what it deletes. */
  readonly manager: string | undefined;
}

type Label = (key: string) => string | undefined;

/** Null for an object that Kyverno did not generate, and for the source of a clone. */
export function readKyvernoLink(subject: Candidate): KyvernoLink | null {
  const { body, decider } = subject;
  const label: Label = (key) => digText(body, 'metadata', 'labels', PREFIX + key);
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
  const others = isExact ? namesakesOf(policy, subject.object, label, isClone) : [];
  return {
    named: readTrigger(subject, label),
    policies: [policy, ...others],
    isClone,
    manager: digText(body, 'metadata', 'labels', 'app.kubernetes.io/managed-by'),
  };
}

/**
 * The two newer kinds write a policy's name, and neither its kind nor its namespace. A namespaced one
 * acts in its trigger's namespace. Their clone of an older kind's downstream inherits a `rule-name`.
 */
function namesakesOf(policy: PolicyRef, object: ObjectName, label: Label, isClone: boolean): PolicyRef[] {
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

function readTrigger(subject: Candidate, label: Label): NamedTrigger | Finding {
  const { view } = subject;
  const [kind, group, namespace, name, uid] = ['kind', 'group', 'namespace', 'name', 'uid'].map((field) =>
    label(`trigger-${field}`),
  );
  const mayBeCut = name?.length === MAX_LABEL_LENGTH && kind !== NAMESPACE;
  if (mayBeCut && uid === undefined) {
    const detail = `The label ${PREFIX}trigger-name may have been cut short, and there is no trigger-uid beside it.`;
    return { action: 'hold', reason: 'link-invalid', detail };
  }
  const seen = uid ? inThisEpoch(view, rowOf(view, 'objects', uid)) : undefined;
  return resolveLink(subject, {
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
