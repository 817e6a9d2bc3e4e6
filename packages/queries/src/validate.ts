import {
  BUILT_IN_KINDS,
  type FileFinding,
  fileFinding,
  isBuiltInGroup,
  type KindInfo,
  NAMESPACE,
  readRuleFiles,
  resolveRuleKinds,
  splitKind,
  type TextFile,
} from '@sexton/model';
import { z } from 'zod';

export const validation = z.object({
  valid: z.boolean(),
  rules: z.array(z.object({ name: z.string(), mode: z.string(), kinds: z.array(z.string()) })),
  errors: z.array(fileFinding),
  warnings: z.array(fileFinding),
});
export type Validation = z.infer<typeof validation>;

/** Checks rule files against a cluster's kinds or, with none given, against the built-in ones. */
export function validateRules(files: readonly TextFile[], catalog: readonly KindInfo[] | null): Validation {
  const read = readRuleFiles(files);
  const errors = [...read.errors];
  const warnings: FileFinding[] = [];
  const rules = read.rules.map(({ name, spec, locate }) => {
    const resolved = resolveRuleKinds(spec, catalog ?? BUILT_IN_KINDS);
    const kinds = [...resolved.kinds];
    for (const { kind, namespaced } of catalog ?? BUILT_IN_KINDS) {
      if (!spec.match.namespaces || namespaced || kind === NAMESPACE || !kinds.includes(kind)) continue;
      warnings.push(
        locate(['spec', 'match', 'namespaces'], `No ${kind} is in a namespace, so none will match.`),
      );
    }
    for (const { path, spelling, message, mayBeCustom } of resolved.errors) {
      const { group } = splitKind(spelling.toLowerCase());
      // A CRD's group has a dot in it.
      if (!catalog && group.includes('.') && !isBuiltInGroup(group)) {
        kinds.push(spelling);
        warnings.push(
          locate(path, `"${spelling}" was not checked. Give --store, --server or --context to check it.`),
        );
      } else {
        const hint =
          catalog || !mayBeCustom
            ? ''
            : ' Write a custom kind with its group, as in Certificate.cert-manager.io.';
        errors.push(locate(path, message + hint));
      }
    }
    return { name, mode: spec.mode, kinds };
  });
  return { valid: errors.length === 0, rules, errors, warnings };
}
