import { batchesOf, groupBy, joinKind, RULE_API_VERSION } from '@sexton/model';
import type { ScanItem } from './report.ts';

/** An expression has room for this many. */
const UIDS_PER_RULE = 90;
const MAX_NAMESPACES = 1000;

interface Suggestion {
  readonly name: string;
  readonly condition?: string;
  readonly when: object;
}

const JOB_END = "c.type in ['Complete', 'Failed'] && c.status == 'True'";

/** The rule that would also find the next such leftover. Undefined where no rule can say what the scan saw. */
function generalRuleFor({ reason, kind }: ScanItem): Suggestion | undefined {
  if (reason === 'no-referrer')
    return { name: `unused-${kind.toLowerCase()}s`, when: { unused: { for: '7d' } } };
  if (reason === 'trigger-gone')
    return { name: 'trigger-gone', when: { triggerGone: { from: 'Annotation' } } };
  if (reason === 'policy-trigger-gone')
    return { name: 'kyverno-leftovers', when: { triggerGone: { from: 'Kyverno' } } };
  if (reason !== 'finished') return undefined;
  if (kind === 'Pod') {
    const condition =
      "!has(object.metadata.ownerReferences) && object.status.phase in ['Succeeded', 'Failed']";
    return { name: 'finished-pods', condition, when: { expired: { after: '1d' } } };
  }
  return {
    name: 'finished-jobs',
    condition: `!has(object.metadata.ownerReferences) && has(object.status.conditions) && object.status.conditions.exists(c, ${JOB_END})`,
    when: {
      expired: {
        at: `timestamp(object.status.conditions.filter(c, ${JOB_END})[0].lastTransitionTime) + duration('24h')`,
      },
    },
  };
}

/** CleanupRules in DryRun mode for what a scan found. What no general rule fits is named by uid, so that nothing else can match. */
export function suggestRules(items: readonly ScanItem[]): object[] {
  return [
    ...groupBy(items, (item) => generalRuleFor(item)?.name ?? `${item.finding}-${item.reason}`),
  ].flatMap(([name, alike]) => {
    const general = generalRuleFor(alike[0]);
    if (general) return toRule(general, alike);
    return [...batchesOf(alike, UIDS_PER_RULE)].map((batch, index) => {
      const condition = `object.metadata.uid in ${JSON.stringify(batch.map(({ uid }) => uid))}`;
      return toRule(
        { name: index === 0 ? name : `${name}-${index + 1}`, condition, when: { expired: { after: '0s' } } },
        batch,
      );
    });
  });
}

function toRule({ name, condition, when }: Suggestion, items: readonly ScanItem[]): object {
  const kinds = [...new Set(items.map(({ kind, group }) => joinKind(kind, group)))].sort();
  const namespaces = [...new Set(items.map(({ namespace }) => namespace))].sort();
  const isNarrow = !namespaces.includes('') && namespaces.length <= MAX_NAMESPACES;
  const match = { kinds, ...(isNarrow && { namespaces }), ...(condition && { condition }) };
  return {
    apiVersion: RULE_API_VERSION,
    kind: 'CleanupRule',
    metadata: { name },
    spec: { mode: 'DryRun', match, when },
  };
}
