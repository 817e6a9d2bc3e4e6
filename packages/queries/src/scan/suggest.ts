import {
  batchesOf,
  describeObject,
  EXPIRY_KEYS,
  groupBy,
  joinKind,
  RULE_API_VERSION,
  toYaml,
} from '@sexton/model';
import type { ScanItem } from './report.ts';

/** An expression has room for this many. */
const UIDS_PER_RULE = 90;
const MAX_NAMESPACES = 1000;

interface Suggestion {
  readonly name: string;
  readonly condition?: string;
  readonly when: object;
  /** The lines that tell someone who backtests it when the object is listed. */
  readonly remarks?: readonly string[];
}

const UNUSED_REMARKS = [
  'A backtest lists it only once Sexton has seen it unused for',
  '7 days. To see it now, try 1s, and put 7d back afterwards.',
  'If Sexton never saw it in use, it is held for approval.',
];
const BY_UID_REMARKS = [
  'No rule can check this finding, so this one names the object',
  'by its uid. Scan once more before you enforce it.',
];
const remarksOnDay = (event: string): string[] => [
  `The rule waits until a day after it ${event}.`,
  'A backtest does not list it before then.',
];

const JOB_END = "c.type in ['Complete', 'Failed'] && c.status == 'True'";

const hasKeyIn = (map: string): string => `has(object.metadata.${map}) && k in object.metadata.${map}`;
/** A scan passes over what has an owner or a TTL, which may well be longer than a day. So must the rule. */
const UNATTENDED = [
  '!has(object.metadata.ownerReferences)',
  `!${JSON.stringify(EXPIRY_KEYS)}.exists(k, ${hasKeyIn('labels')} || ${hasKeyIn('annotations')})`,
].join(' && ');

/** The rule that would also find the next such leftover. Undefined where no rule can say what the scan saw. */
function generalRuleFor({ reason, kind }: ScanItem): Suggestion | undefined {
  if (reason === 'no-referrer')
    return {
      name: `unused-${kind.toLowerCase()}s`,
      when: { unused: { for: '7d' } },
      remarks: UNUSED_REMARKS,
    };
  if (reason === 'trigger-gone')
    return { name: 'trigger-gone', when: { triggerGone: { from: 'Annotation' } } };
  if (reason === 'policy-trigger-gone')
    return { name: 'kyverno-leftovers', when: { triggerGone: { from: 'Kyverno' } } };
  if (reason !== 'finished') return undefined;
  if (kind === 'Pod') {
    return {
      name: 'finished-pods',
      condition: `object.status.phase in ['Succeeded', 'Failed'] && ${UNATTENDED}`,
      when: { expired: { after: '1d' } },
      remarks: remarksOnDay('was created'),
    };
  }
  return {
    name: 'finished-jobs',
    condition: `has(object.status.conditions) && object.status.conditions.exists(c, ${JOB_END}) && !has(object.spec.ttlSecondsAfterFinished) && ${UNATTENDED}`,
    when: {
      expired: {
        at: `timestamp(object.status.conditions.filter(c, ${JOB_END})[0].lastTransitionTime) + duration('24h')`,
      },
    },
    remarks: remarksOnDay('ended'),
  };
}

function ruleByUid(name: string, items: readonly ScanItem[]): Suggestion {
  const condition = `object.metadata.uid in ${JSON.stringify(items.map(({ uid }) => uid))}`;
  return { name, condition, when: { expired: { after: '0s' } }, remarks: BY_UID_REMARKS };
}

const nameByUid = ({ finding, reason }: ScanItem): string => `${finding}-${reason}`;

/** CleanupRules in DryRun mode for what a scan found. What no general rule fits is named by uid, so that nothing else can match. */
export function suggestRules(items: readonly ScanItem[]): object[] {
  return [...groupBy(items, (item) => generalRuleFor(item)?.name ?? nameByUid(item))].flatMap(
    ([name, alike]) => {
      const general = generalRuleFor(alike[0]);
      if (general) return toRule(general, alike);
      return [...batchesOf(alike, UIDS_PER_RULE)].map((batch, index) =>
        toRule(ruleByUid(index === 0 ? name : `${name}-${index + 1}`, batch), batch),
      );
    },
  );
}

/** The rule for one finding. Its name ends in a part of the uid, so that applying it does not replace the rule for another. */
export function suggestionFor(item: ScanItem): NonNullable<ScanItem['suggestion']> {
  const general = generalRuleFor(item);
  const rule = general ?? ruleByUid(nameByUid(item), [item]);
  // The name of a role can have a line break, which would end the comment.
  const subject = describeObject(item).replace(/[^ -~]/g, '?');
  const comments = [`For ${subject}${general ? ', and others like it' : ''}.`, ...(rule.remarks ?? [])];
  const manifest = toRule({ ...rule, name: `${rule.name}-${item.uid.slice(0, 8)}` }, [item]);
  return {
    yaml: comments.map((line) => `# ${line}\n`).join('') + toYaml(manifest),
    isGeneral: general !== undefined,
  };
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
