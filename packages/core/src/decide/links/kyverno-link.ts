import { digText } from '../../json/json.ts';
import { NAMESPACE } from '../../kinds/kind.ts';
import type { ObjectName } from '../../objects/identity.ts';
import { inThisEpoch, rowOf } from '../../tables/view.ts';
import type { Case } from '../case.ts';
import type { Finding } from '../verdict.ts';
import { POLICY_KINDS } from './kyverno-policy.ts';
import { type NamedTrigger, resolveLink } from './resolve-link.ts';

const PREFIX = 'generate.kyverno.io/';
const MAX_LABEL_LENGTH = 63;

/** What Kyverno's labels say about a downstream. */
export interface KyvernoLink {
  readonly named: NamedTrigger | Finding;
  readonly policy: ObjectName;
  readonly ruleName: string;
  readonly isClone: boolean;
}

/** Null for an object that Kyverno did not generate, and for the source of a clone. */
export function readKyvernoLink(subject: Case): KyvernoLink | null {
  const label = (key: string): string | undefined =>
    digText(subject.body, 'metadata', 'labels', PREFIX + key);
  const [name, namespace = '', ruleName = ''] = ['policy-name', 'policy-namespace', 'rule-name'].map(label);
  if (!name || label('clone-source') !== undefined) return null;

  // Only the older two kinds have rules.
  const [clusterKind, namespacedKind] = ruleName
    ? [POLICY_KINDS.cluster, POLICY_KINDS.namespaced]
    : [POLICY_KINDS.generating, POLICY_KINDS.namespacedGenerating];
  return {
    named: readTrigger(subject, label),
    policy: { kind: namespace ? namespacedKind : clusterKind, namespace, name },
    ruleName,
    isClone: (label('source-uid') ?? label('source-name')) !== undefined,
  };
}

function readTrigger(subject: Case, label: (key: string) => string | undefined): NamedTrigger | Finding {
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
