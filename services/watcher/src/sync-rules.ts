import {
  type Appender,
  CLEANUP_RULE,
  checkRule,
  clip,
  coverageOf,
  type FieldError,
  formatFieldPath,
  objectNamed,
  parseJson,
  type RuleSpec,
  type RuleVersion,
  resolveRuleKinds,
  rowOf,
  ruleNamed,
  sameJson,
  type View,
  WHOLE,
} from '@sexton/core';
import type { FileRules } from './config.ts';

/** Brings every rule in the log into line with the files, the cluster and its kinds. */
export function syncRules(log: Appender, fileRules: FileRules): void {
  const errors = [...fileRules.errors];
  if (!sameJson(errors, rowOf(log.view, 'cluster', WHOLE)?.ruleFileErrors ?? errors))
    log.add({ type: 'rule-files', errors });
  const names = new Set([...fileRules.rules, ...log.view.rows('rules', WHOLE)].map(({ name }) => name));
  for (const name of [...names].sort()) syncRule(log, fileRules, name);
}

/** Records a new version only if the rule would behave differently, so a restart changes nothing. */
export function syncRule(log: Appender, fileRules: FileRules, name: string): void {
  const known = ruleNamed(log.view, name);
  const wanted = wantedVersion(log.view, fileRules, name);
  const behaviour = (rule: RuleVersion): unknown[] => [rule.source, rule.spec, rule.kinds, rule.problem];
  if (!wanted && known) log.add({ type: 'rule-removed', name });
  if (wanted && !(known && sameJson(behaviour(known), behaviour(wanted))))
    log.add({ type: 'rule', ...wanted });
}

/** A rule from a file takes the place of one in the cluster that has its name. */
function wantedVersion(view: View, fileRules: FileRules, name: string): RuleVersion | undefined {
  const fromFile = fileRules.rules.find((rule) => rule.name === name);
  if (fromFile)
    return { name, source: 'file', origin: fromFile.file, ...withKinds(view, name, fromFile.spec) };

  const address = { kind: CLEANUP_RULE, namespace: '', name };
  const object = objectNamed(view, address);
  if (!object || object.goneAt || object.terminating || !coverageOf(view, address)) return undefined;
  const checked = checkRule(parseJson(rowOf(view, 'bodies', object.uid)?.body ?? ''));
  const source = { name, source: 'cluster', origin: object.uid } as const;
  if (checked.type === 'valid') return { ...source, ...withKinds(view, name, checked.spec) };
  return { ...source, spec: null, kinds: [], problem: describe(checked.errors) };
}

function withKinds(
  view: View,
  name: string,
  spec: RuleSpec,
): Pick<RuleVersion, 'spec' | 'kinds' | 'problem'> {
  const known = ruleNamed(view, name);
  if (known?.problem === null && sameJson(known.spec?.match.kinds, spec.match.kinds)) {
    return { spec, kinds: known.kinds, problem: null };
  }
  const { kinds, errors } = resolveRuleKinds(spec, view.rows('kinds', WHOLE));
  return { spec, kinds, problem: errors.length > 0 ? describe(errors) : null };
}

function describe(errors: readonly FieldError[]): string {
  return clip(errors.map(({ path, message }) => `${formatFieldPath(path)}: ${message}`).join(' '));
}
