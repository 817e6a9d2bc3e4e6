import { dig, digList, digText, isJsonObject, type Json } from '../../../json/json.ts';
import type { Kind } from '../../../kinds/kind.ts';
import type { DownstreamPolicy } from '../../link-source.ts';

export const KYVERNO_POLICIES = {
  cluster: 'ClusterPolicy.kyverno.io',
  namespaced: 'Policy.kyverno.io',
  generating: 'GeneratingPolicy.policies.kyverno.io',
  namespacedGenerating: 'NamespacedGeneratingPolicy.policies.kyverno.io',
} as const;

/** A setting that cannot be read, such as a redacted one, is taken to keep the downstream. */
export function generateRulesOf(kind: Kind, policy: Json | undefined): DownstreamPolicy[] {
  const isSet = (value: Json | undefined): boolean =>
    value !== undefined && value !== null && value !== false;
  if (hasNoRules(kind)) {
    const enabled = (setting: string): Json | undefined =>
      dig(policy, 'spec', 'evaluation', setting, 'enabled');
    const outlivesPolicy = isSet(enabled('orphanDownstreamOnPolicyDelete'));
    return [{ name: '', synchronize: enabled('synchronize') === true, outlivesPolicy }];
  }
  return digList(policy, 'spec', 'rules')
    .filter((rule) => isSet(dig(rule, 'generate')))
    .map((rule) => ({
      name: digText(rule, 'name') ?? '',
      synchronize: dig(rule, 'generate', 'synchronize') === true,
      outlivesPolicy:
        isSet(dig(rule, 'generate', 'orphanDownstreamOnPolicyDelete')) ||
        isSet(dig(rule, 'generate', 'clone', 'name')) ||
        isSet(dig(rule, 'generate', 'cloneList', 'kinds')),
    }));
}

/** Kyverno never deletes the downstream of such a rule for its trigger's sake. A rule that cannot be read counts as one. */
export function generatesOnDelete(kind: Kind, policy: Json | undefined, ruleName: string): boolean {
  if (!isJsonObject(policy)) return true;
  if (hasNoRules(kind))
    return mayListDelete(policy, ['spec', 'matchConstraints', 'resourceRules', 'operations']);
  const rule = digList(policy, 'spec', 'rules').find((each) => digText(each, 'name') === ruleName);
  return [[], ['any'], ['all']].some((filters) =>
    mayListDelete(rule, ['match', ...filters, 'resources', 'operations']),
  );
}

/** Follows a path through every item of each list on the way. Text in the wrong place is a redacted value. */
function mayListDelete(node: Json | undefined, path: readonly string[]): boolean {
  if (Array.isArray(node)) return node.some((item) => mayListDelete(item, path));
  if (typeof node === 'string') return !['CREATE', 'UPDATE', 'CONNECT'].includes(node);
  const [key, ...rest] = path;
  return key !== undefined && mayListDelete(dig(node, key), rest);
}

function hasNoRules(kind: Kind): boolean {
  return kind === KYVERNO_POLICIES.generating || kind === KYVERNO_POLICIES.namespacedGenerating;
}
