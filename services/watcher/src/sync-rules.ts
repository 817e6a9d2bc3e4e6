import type { Appender } from '@sexton/engine';
import {
  CLEANUP_RULE,
  checkRule,
  clip,
  type FieldError,
  formatFieldPath,
  GENERATE_RULE,
  type RemovalDoubt,
  RULE_KINDS,
  type RuleSpec,
  type RuleVersion,
  resolveRuleKinds,
  sameJson,
  secretErrors,
  spellingsOf,
  templatesOf,
} from '@sexton/model';
import {
  bodyOf,
  coverageOf,
  definitionOf,
  isActive,
  isManaged,
  kindNamed,
  objectNamed,
  type Row,
  rowOf,
  ruleNamed,
  type View,
  WHOLE,
} from '@sexton/state';
import type { FileRules } from './config.ts';
import { removalDoubtOfFile } from './rule-removals.ts';

/** Brings every rule in the log into line with the files, the cluster and its kinds. */
export function syncRules(log: Appender, fileRules: FileRules, filesBefore: FileRules | undefined): void {
  const errors = [...fileRules.errors];
  if (!sameJson(errors, rowOf(log.view, 'cluster', WHOLE)?.ruleFileErrors ?? errors))
    log.add({ type: 'rule-files', errors });
  const names = new Set([...fileRules.rules, ...log.view.rows('rules', WHOLE)].map(({ name }) => name));
  for (const name of [...names].sort())
    syncRule(log, fileRules, name, {
      file: removalDoubtOfFile(name, filesBefore, fileRules),
      cluster: 'unseen',
    });
}

/**
 * Records a new version only if the rule would behave differently, so a restart changes nothing. If the rule is
 * gone, `doubts` gives for each source the reason why its removal may be unintended.
 */
export function syncRule(
  log: Appender,
  fileRules: FileRules,
  name: string,
  doubts: Record<RuleVersion['source'], RemovalDoubt | null>,
): void {
  const known = ruleInForce(log.view, name);
  const wanted = wantedVersion(log.view, fileRules, name) ?? withoutCode(log.view, known);
  const behaviour = (rule: RuleVersion): unknown[] => [
    rule.ruleKind,
    rule.source,
    rule.spec,
    rule.kinds,
    rule.problem,
  ];
  if (!wanted && known) {
    const doubt = doubts[known.source];
    const wentWithCrd =
      known.source === 'cluster' && doubt === 'unseen' && isCrdLeaving(log.view, known.ruleKind);
    log.add({ type: 'rule-removed', name, doubt: wentWithCrd ? 'crd-removed' : doubt });
  }
  if (wanted && !(known && sameJson(behaviour(known), behaviour(wanted))))
    log.add({ type: 'rule', ...wanted });
}

/** A controller that is missing stays on record for as long as anything that it made exists, so that all of that is held. */
function withoutCode(view: View, rule: Row<'rules'> | undefined): RuleVersion | undefined {
  if (!rule?.spec || !('generate' in rule.spec) || !rule.spec.controller) return undefined;
  if (!view.lookUp('generatedBy', rule.name).some((identity) => isManaged(view, identity))) return undefined;
  const { name, ruleKind, source, origin, kinds, problem } = rule;
  const spec = { ...rule.spec, controller: { ...rule.spec.controller, hash: null } };
  return { name, ruleKind, source, origin, spec, kinds, problem };
}

function isCrdLeaving(view: View, kind: string): boolean {
  const info = kindNamed(view, kind);
  const crd = info && definitionOf(view, info);
  return Boolean(crd?.terminating || crd?.goneAt);
}

function ruleInForce(view: View, name: string): Row<'rules'> | undefined {
  const rule = ruleNamed(view, name);
  return rule?.removed ? undefined : rule;
}

/** A rule in a file overrides a rule of the same name in the cluster. Of two in the cluster, the one in force stays. */
function wantedVersion(view: View, fileRules: FileRules, name: string): RuleVersion | undefined {
  const fromFile = fileRules.rules.find((rule) => rule.name === name);
  if (fromFile) {
    const ruleKind = 'when' in fromFile.spec ? CLEANUP_RULE : GENERATE_RULE;
    return { name, ruleKind, source: 'file', origin: fromFile.file, ...withKinds(view, name, fromFile.spec) };
  }

  const objects = RULE_KINDS.flatMap((kind) => objectNamed(view, { kind, namespace: '', name }) ?? []).filter(
    (each) => !each.goneAt && !each.terminating && coverageOf(view, each),
  );
  const object = objects.find(({ kind }) => kind === ruleInForce(view, name)?.ruleKind) ?? objects[0];
  if (!object) return undefined;
  const checked = checkRule(bodyOf(view, object.uid));
  const source = { name, ruleKind: object.kind, source: 'cluster', origin: object.uid } as const;
  if (checked.type === 'invalid') return { ...source, ...refused(describe(checked.errors)) };
  const hidden = object.redacted.find((pointer) => pointer.startsWith('/spec'));
  if (hidden) return { ...source, ...refused(`${hidden} is a secret value, and was not stored.`) };
  return { ...source, ...withKinds(view, name, checked.spec) };
}

type Resolved = Pick<RuleVersion, 'spec' | 'kinds' | 'problem'>;

function withKinds(view: View, name: string, spec: RuleSpec): Resolved {
  const secrets = [...secretErrors(templatesOf(spec), rowOf(view, 'cluster', WHOLE)?.redactedFields ?? [])];
  if (secrets.length > 0) return refused(describe(secrets));
  const known = ruleInForce(view, name);
  if (known && isActive(known) && sameJson(spellingsOf(known.spec), spellingsOf(spec)))
    return { spec, kinds: known.kinds, problem: null };
  const { kinds, errors } = resolveRuleKinds(spec, view.rows('kinds', WHOLE));
  return { spec, kinds, problem: errors.length > 0 ? describe(errors) : null };
}

function refused(problem: string): Resolved {
  return { spec: null, kinds: [], problem };
}

function describe(errors: readonly FieldError[]): string {
  return clip(errors.map(({ path, message }) => `${formatFieldPath(path)}: ${message}`).join(' '));
}
