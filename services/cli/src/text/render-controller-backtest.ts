import { describeObject } from '@sexton/model';
import { fromRef } from '@sexton/queries';
import type { ControllerBacktest, ControllerDifference } from '@sexton/verify';
import { type Block, counted, type Lines, paragraphs } from './output.ts';
import { renderCaveats } from './render-queries.ts';

/** What would do most harm comes first. */
const CHANGES: Readonly<Record<ControllerDifference['change'], (count: number) => string>> = {
  delete: (count) => `deleted ${count}`,
  fail: (count) => `failed on ${count}`,
  update: (count) => `changed ${count}`,
  create: (count) => `created ${count}`,
  recover: (count) => `no longer failed on ${count}`,
};

export function renderControllerBacktest(report: ControllerBacktest, limit: number): Lines {
  const { from, to, controllers, runs, triggers, unseen } = report;
  const groups = Object.entries(CHANGES)
    .map(([change, say]) => ({ say, items: report.items.filter((item) => item.change === change) }))
    .filter(({ items }) => items.length > 0);
  const items = groups.flatMap((group) => group.items);
  return paragraphs(
    [
      ...controllers.map(
        ({ name, hash, recorded }) =>
          `The new code of ${name} has the hash ${hash}. ${recorded.length > 0 ? `The log has runs of ${recorded.join(', ')}.` : 'The log has no runs to compare it with.'}`,
      ),
      `It ran ${counted(runs, 'time')} on ${counted(triggers, 'object')}, from ${from} to ${to}.`,
      items.length === 0
        ? 'It would have done nothing differently.'
        : `It would have ${groups.map(({ say, items }) => say(items.length)).join(', ')}.`,
    ],
    ...items.slice(0, limit).map(renderDifference),
    items.length > limit &&
      `These are the first ${limit} of ${items.length}. Use --limit, or -o json, to see more.`,
    renderCaveats(unseen),
  );
}

function renderDifference({
  trigger,
  subject,
  change,
  at,
  until,
  detail,
  diff,
}: ControllerDifference): Block {
  const what = subject === 'reconcile' ? 'on' : `${subject}, for`;
  const when = until ? `from ${at} to ${until}` : `since ${at}`;
  return [
    `${change} ${what} ${describeObject(fromRef(trigger))}, ${when}`,
    detail && `  ${detail}`,
    diff.map((line) => `  ${line}`),
  ];
}
