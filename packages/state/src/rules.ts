import { type ControllerFacts, controllerIn, type GenerateSpec, type RuleSpec } from '@sexton/model';
import type { Row } from './tables/tables.ts';

export type ActiveRule = Row<'rules'> & { readonly spec: RuleSpec };

export function isActive(rule: Row<'rules'>): rule is ActiveRule {
  return rule.spec !== null && rule.problem === null;
}

export type GenerateRule = ActiveRule & { readonly spec: GenerateSpec };

export function isGenerating(rule: Row<'rules'>): rule is GenerateRule {
  return isActive(rule) && 'generate' in rule.spec;
}

/** Undefined for a rule that is not a controller's. */
export function controllerOf(rule: Row<'rules'> | undefined): ControllerFacts | undefined {
  return controllerIn(rule?.spec ?? null);
}
