import type { Changes, Controller } from '@sexton/engine';
import { addressOf, DECIDER_VERSION, type EntryType, WORKER_BACKOFF } from '@sexton/model';
import { controllerOf, type Scan } from '@sexton/state';
import { type CodeFinder, decideReconciliations } from './decide.ts';

const EVERY_TRIGGER: Scan = { table: 'reconciliations', where: {} };

/** These can change the answer to any read, or the code that is run. */
const BEAR_ON_ALL: readonly EntryType[] = [
  'rule',
  'rule-removed',
  'leader-elected',
  'coverage',
  'settings',
  'kind-discovered',
  'epoch-started',
  'pruned',
];

/**
 * Runs the users' own `reconcile` functions, and records what they return. It sends nothing: `generate` and
 * `cleanup` act on that record as they do on a GenerateRule's templates. Its subject is a trigger's uid.
 */
export function reconcileController(codeFor: CodeFinder): Controller<'reconcile', string> {
  return {
    name: 'reconcile',
    version: DECIDER_VERSION,
    backoff: WORKER_BACKOFF,
    subjectOf: ({ target }) => target.uid,
    decide: (view, uid, time, decider) => decideReconciliations({ view, time, decider, codeFor }, uid),
    requestFor: () => null,
    planning: {
      tables: { standing: 'reconciliations' },
      sources: [{ affectedBy: readersOf }],
      remnants: [EVERY_TRIGGER],
      subjectFor: (uid) => uid,
      usesRule: (rule) => controllerOf(rule) !== undefined,
      isChanged: () => true,
      decisionFor: () => undefined,
      standsBehind: () => false,
      isOwed: () => false,
      gateOfOwed: () => null,
    },
  };
}

function readersOf({ entries, deleted, rules }: Changes): (string | Scan)[] {
  const keys = entries
    .filter((entry) => entry.type === 'observed' || entry.type === 'gone')
    .flatMap((object) => [object, { ...object, name: '' }, { ...object, namespace: '', name: '' }])
    .map(addressOf);
  const kinds = rules.filter(controllerOf).flatMap((rule) => rule.kinds);
  return [
    ...deleted.flatMap(({ uid, kind }) => (kinds.includes(kind) ? uid : [])),
    ...(keys.length > 0
      ? [{ table: 'dependencies', where: { key: { in: [...new Set(keys)] } } } as const]
      : []),
    ...(entries.some(({ type }) => BEAR_ON_ALL.includes(type)) ? [EVERY_TRIGGER] : []),
  ];
}
