import { resolve } from 'node:path';
import { systemClock } from '@sexton/host';
import { queriesOn } from '@sexton/protocol';
import { labelOf, STATE_LABELS } from '@sexton/state/labels';
import { expect, test } from 'vitest';
import { deletionStatesHelp } from '../src/syntax/states-help.ts';
import { renderDeletions, renderStateNote, renderWhy } from '../src/text/render-queries.ts';
import { renderStatus } from '../src/text/render-status.ts';
import { openStore } from '../src/wiring/open-store.ts';

const queries = queriesOn(await openStore(resolve('examples/demo.sexton'), 'existing'), systemClock);
const recorded = await queries.status();
const quiet = { ...recorded, notices: [], open: [] };
const statusText = (changes, options?) => renderStatus({ ...quiet, ...changes }, options).join('\n');

test.each(Object.keys(STATE_LABELS))(
  '%s is in the help, and can be typed as it is printed',
  async (state) => {
    expect(deletionStatesHelp()).toMatch(new RegExp(`^ +${state} +${labelOf(state)} +\\w`, 'm'));
    expect(await queries.deletions({ state: `held, ${labelOf(state).toUpperCase()}` })).toEqual(
      await queries.deletions({ state: `held,${state}` }),
    );
  },
);

test('a list shows labels, and keeps the values in its data', async () => {
  const page = await queries.deletions({ name: 'pr-42', state: 'deleted by others,deleted by Sexton' });
  expect(page.items.map(({ state }) => state)).toEqual(['deleted', 'observed']);
  expect(renderDeletions(page).join('\n')).toMatch(
    /deleted by Sexton .* trigger gone .*\n.*deleted by others .* seen as it happened/,
  );
});

test.each([
  ['deleted', true],
  ['held, Deleted', true],
  ['deleted,observed', false],
  ['deleted,deleted by others', false],
  ['deleted by Sexton', false],
  ['presumed-deleted', false],
  [undefined, false],
])('whether --state %s is said to leave out what others deleted: %s', (filter, isSaid) => {
  expect(renderStateNote(filter).length > 0).toBe(isSaid);
});

test('one finalizer is singular, and a manager with no name is not named', async () => {
  const text = renderWhy(await queries.why({ object: 'cm/artifacts' })).join('\n');
  expect(text.match(/It waits for the finalizer example.com\/upload\. /g)).toHaveLength(2);
});

test('status folds the healthy kinds into one line, and lists them when it is wide', () => {
  expect(statusText({})).toMatch(/^Healthy\.\n\nCluster .*\nKinds +6 up to date \(-o wide lists them\)\n/);
  expect(statusText({})).not.toContain('ReplicaSet');
  expect(statusText({}, { isWide: true })).toMatch(/^ReplicaSet.apps +up to date/m);
});

test('status gives the lag of the planner only when it is wide', () => {
  expect(statusText({})).not.toContain('last caught up');
  expect(statusText({}, { isWide: true })).toMatch(/^Planner .* last caught up \d+ records ago$/m);
});

test('status names only the kinds that something is wrong with', () => {
  const [first, ...rest] = recorded.kinds;
  const blind = (kind, reason) => ({ ...kind, state: 'blind', reason });
  expect(statusText({ kinds: [blind(first, 'forbidden'), ...rest] })).toMatch(
    /^ConfigMap +not visible +- +forbidden\n\nCluster .*\nKinds +1 not visible, 5 up to date/m,
  );
  expect(statusText({ kinds: rest.map((kind) => blind(kind, 'no-watcher')) })).not.toContain('ReplicaSet');
});

test('status leads with problems, and then what is failing, held and stuck', () => {
  const changes = {
    healthy: false,
    problems: [{ code: 'watcher-down', message: 'No watcher is running.', next: 'Start one.' }],
    open: [
      { rule: 'preview-apps', state: 'held', count: 8 },
      // A dry run holds nothing back.
      { rule: 'build-caches', state: 'held', count: 3 },
      { rule: 'preview-apps', state: 'failing', count: 1 },
    ],
  };
  const [top] = statusText(changes, { stuck: { count: 2, hasMore: false } }).split('\nCluster');
  expect(top.split('\n').filter((line) => line && !line.includes('Next:'))).toEqual([
    'Not healthy: 1 problem. 3 more things need attention.',
    '  No watcher is running. [watcher-down]',
    '  1 deletion is failing.',
    '  8 deletions are held.',
    '  2 objects have been terminating for over a minute.',
  ]);
});

test('status lists controllers apart from rules', () => {
  const rules = recorded.rules.map((rule) =>
    rule.name === 'preview-apps' ? { ...rule, kind: 'Controller' } : rule,
  );
  const text = statusText({ rules });
  expect(text).toMatch(/^CONTROLLER .*\npreview-apps /m);
  expect(text).toMatch(/^RULE .*\nbuild-caches .*\npreview-leftovers /m);
});
