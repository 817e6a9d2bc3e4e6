import type { StoreReader } from '@sexton/engine';
import { controllerIn, type Json, RULE_API_VERSION, splitKind, toYaml } from '@sexton/model';
import { redactStored } from '@sexton/state';
import { z } from 'zod';

const text = z.string();

export const ruleManifests = z.object({
  /** The YAML has every default filled in. It is null for a rule that could not be read. */
  items: z.array(z.object({ name: text, kind: text, version: z.int(), at: text, yaml: text.nullable() })),
});
export type RuleManifests = z.infer<typeof ruleManifests>;

/** The rules as the log now has them. */
export async function readRuleManifests(store: StoreReader): Promise<RuleManifests> {
  const rules = await store.read((snapshot) =>
    snapshot.select('rules', { where: { removed: false }, orderBy: 'name' }),
  );
  return {
    items: rules.map(({ name, ruleKind, version, at, spec }) => {
      const kind = controllerIn(spec) ? 'Controller' : splitKind(ruleKind).name;
      const manifest = structuredClone({ apiVersion: RULE_API_VERSION, kind, metadata: { name }, spec });
      // An older release accepted templates with secrets in them, so these are redacted.
      if (spec && 'generate' in spec) redactStored(manifest as Json, ruleKind, undefined);
      return { name, kind, version, at, yaml: spec && toYaml(manifest) };
    }),
  };
}
