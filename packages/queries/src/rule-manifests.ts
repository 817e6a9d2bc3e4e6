import type { StoreReader } from '@sexton/engine';
import { controllerIn, dig, type Json, RULE_API_VERSION, splitKind, toYaml } from '@sexton/model';
import { bodyOf, type Row, redactStored, type View } from '@sexton/state';
import { z } from 'zod';

const text = z.string();

export const ruleManifests = z.object({
  items: z.array(
    z.object({
      name: text,
      kind: text,
      version: z.int(),
      at: text,
      /** With every default filled in. It is null for a rule that could not be read. */
      yaml: text.nullable(),
      /** For a rule in the cluster that could not be read: what its author wrote. */
      written: text.nullable(),
    }),
  ),
});
export type RuleManifests = z.infer<typeof ruleManifests>;

/** The rules as the log now has them. */
export function readRuleManifests(store: StoreReader): Promise<RuleManifests> {
  return store.read(async (snapshot) => {
    const rules = await snapshot.select('rules', { where: { removed: false }, orderBy: 'name' });
    return { items: await snapshot.evaluate((view) => rules.map((rule) => toItem(view, rule))) };
  });
}

function toItem(view: View, rule: Row<'rules'>): RuleManifests['items'][number] {
  const { name, ruleKind, version, at, spec, source, origin } = rule;
  const kind = controllerIn(spec) ? 'Controller' : splitKind(ruleKind).name;
  const yamlOf = (spec: unknown): string => {
    const manifest = structuredClone({ apiVersion: RULE_API_VERSION, kind, metadata: { name }, spec });
    // An older release accepted templates with secrets in them, so these are redacted.
    if (kind === 'GenerateRule') redactStored(manifest as Json, ruleKind, undefined);
    return toYaml(manifest);
  };
  const body = !spec && source === 'cluster' ? bodyOf(view, origin) : undefined;
  const written = body === undefined ? null : yamlOf(dig(body, 'spec') ?? null);
  return { name, kind, version, at, yaml: spec && yamlOf(spec), written };
}
