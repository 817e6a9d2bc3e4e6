import { budgetFor, DECIDER_VERSION } from '@sexton/model';
import { evaluateCondition } from '../../packages/model/src/cel/evaluate.ts';
import { COSTLY, LARGE, SLOW } from '../../packages/model/test/costly-expressions.ts';

/** How long the worst of the known costly conditions runs before the limit stops it. */
export function costlyConditions() {
  const sources = [...COSTLY, ...SLOW.map(([body]) => `object.many.all(n, ${body})`)];
  const milliseconds = sources.map((source) => {
    const before = process.cpuUsage();
    evaluateCondition(source, LARGE, [], budgetFor(DECIDER_VERSION));
    const { user, system } = process.cpuUsage(before);
    return (user + system) / 1000;
  });
  const work = `The slowest of ${sources.length} conditions that reach the limit on cost`;
  return [{ work, unit: 'ms', sexton: Math.max(...milliseconds) }];
}
