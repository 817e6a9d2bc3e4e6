import { formatFinding } from '@sexton/model';
import type { Validation } from '@sexton/queries';
import { counted, type Lines, paragraphs, table } from './output.ts';

export function renderValidation({ valid, rules, errors, warnings }: Validation): Lines {
  const findings = [
    ...errors.map(formatFinding),
    ...warnings.map((warning) => `warning: ${formatFinding(warning)}`),
  ];
  if (!valid) return paragraphs(findings, [`Found ${counted(errors.length, 'error')}.`]);
  return paragraphs(findings, table(rules.map(({ name, mode, kinds }) => [name, mode, kinds.join(', ')])), [
    rules.length === 0
      ? 'These files hold no rules.'
      : `${counted(rules.length, 'rule is', 'rules are')} valid.`,
  ]);
}
