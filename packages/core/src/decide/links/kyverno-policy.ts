import { z } from 'zod';
import { dig, digText, type Json } from '../../json/json.ts';
import type { Kind } from '../../kinds/kind.ts';

export const POLICY_KINDS = {
  cluster: 'ClusterPolicy.kyverno.io',
  namespaced: 'Policy.kyverno.io',
  generating: 'GeneratingPolicy.policies.kyverno.io',
  namespacedGenerating: 'NamespacedGeneratingPolicy.policies.kyverno.io',
} as const;

export const KYVERNO_KINDS: readonly Kind[] = Object.values(POLICY_KINDS);

/** What one rule of a policy intends for its downstreams. A GeneratingPolicy is one rule, with no name. */
export const policyRule = z.object({
  name: z.string(),
  synchronize: z.boolean(),
  outlivesPolicy: z.boolean(),
});
export type PolicyRule = z.infer<typeof policyRule>;

/** What cannot be read, as a redacted value cannot, counts as a wish to keep. */
export function policyRulesOf(kind: Kind, policy: Json | undefined): PolicyRule[] {
  const isSet = (value: Json | undefined): boolean =>
    value !== undefined && value !== null && value !== false;
  if (kind === POLICY_KINDS.generating || kind === POLICY_KINDS.namespacedGenerating) {
    const enabled = (setting: string): Json | undefined =>
      dig(policy, 'spec', 'evaluation', setting, 'enabled');
    const outlivesPolicy = isSet(enabled('orphanDownstreamOnPolicyDelete'));
    return [{ name: '', synchronize: enabled('synchronize') === true, outlivesPolicy }];
  }
  const rules = dig(policy, 'spec', 'rules');
  return (Array.isArray(rules) ? rules : [])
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
