import { termLeaseOf } from '@sexton/engine';
import { CLEANUP_RULE, GENERATE_RULE } from '@sexton/model';
import { extractDeletes } from '@sexton/queries';
import { ruleNamed } from '@sexton/state';
import { expect, test } from 'vitest';
import { auditEvent } from '../support/audit-events.ts';
import { useBrowser } from '../support/browser.ts';
import { barrier } from '../support/fault-proxy.ts';
import { GivenStore } from '../support/given-store.ts';
import { serveLog } from '../support/served-log.ts';

const openTab = useBrowser();

/** The log begins at 05:30 on 1 January 2030, in the browser's zone. */
async function open(given, path) {
  const tab = await openTab(await serveLog((await given.save()).store, given.time), {
    expected: /status of 40[04]/,
  });
  await tab.page.goto(path);
  const expectNames = (names) =>
    expect.poll(() => tab.page.locator('tbody a').allInnerTexts()).toEqual(names);
  return { ...tab, expectNames };
}

test('what is typed applies with a period, times read as they print, and an empty list says why', async () => {
  const given = new GivenStore().deleted(['early']).after(90).deleted(['late', 'other']).after(600);
  const { page, see, button, expectNames, expectAccessible } = await open(given, '/deletions');
  const box = (label) => page.getByLabel(label, { exact: true });
  await box('Name contains').fill('l');
  await see('What you typed is not applied yet.');
  await button('1h').click();
  await expectNames(['late', 'early']);

  for (const label of ['From', 'To']) await box(label).fill('5:31');
  await page.keyboard.press('Enter');
  await expectNames(['late']);
  expect([await box('From').inputValue(), await box('To').inputValue()]).toEqual([
    '1 Jan 2030 05:31:00',
    '1 Jan 2030 05:31:59',
  ]);
  await box('From').fill(await page.locator('tbody time').innerText());
  await box('To').fill('now');
  await box('Name contains').fill('');
  await page.keyboard.press('Enter');
  await expectNames(['other', 'late']);

  await box('State').fill('deleted by Sexton');
  await page.keyboard.press('Enter');
  await see('Some pass all but “State: deleted by Sexton”.');
  await expectAccessible();
  await button('Show those').click();
  await expectNames(['other', 'late']);
});

test("an actor's list has what followed, and gains a row when the audit event comes late", async () => {
  const given = new GivenStore().configMap('owner');
  const ownerReferences = [{ apiVersion: 'v1', kind: 'ConfigMap', name: 'owner', uid: 'owner' }];
  given.see('ServiceAccount', { namespace: 'apps', name: 'follower', uid: 'follower', ownerReferences });
  const request = extractDeletes(auditEvent(given.after(5).now, 'alice', { name: 'owner' })).requests[0];
  given.removed('owner').removed('follower');
  const { see, expectNames } = await open(given, '/deletions?actor=alice&kind=serviceaccounts');
  await see('Sexton has no audit events');
  await given
    .after(6)
    .record({ type: 'audit', ...request })
    .save();
  await expectNames(['follower']);
});

test('a list follows the log when its URL names the state by its label', async () => {
  const given = new GivenStore().deleted(['first']);
  const { expectNames } = await open(given, '/deletions?state=deleted+by+others');
  await expectNames(['first']);
  await given.after(1).deleted(['second']).save();
  await expectNames(['second', 'first']);
});

test('a new user who comes while Sexton catches up gets Leftovers, and the whole of it soon', async () => {
  const given = new GivenStore().record({ type: 'rule-removed', name: 'r', doubt: null });
  given.record({ type: 'leader-elected', role: 'planner' }).configMap('idle');
  for (const role of ['watcher', 'planner'])
    await given.store.lease(termLeaseOf(given.view.rows('leaders', role)[0].term));
  const { page, see, link } = await open(given.coverage('ConfigMap', 'syncing').heartbeat(), '/');
  await see('Sexton could not check ConfigMap');
  await given.coverage('ConfigMap', 'live').heartbeat().save();
  // The next scan would come after a minute anyway.
  await link('idle').waitFor({ timeout: 40_000 });
  expect(page.url()).toMatch(/leftovers$/);
});

test('neither a hidden tab nor a slow answer is taken for an outage', async () => {
  const given = await new GivenStore().deleted(['first']).save();
  const { page, link } = await openTab(await serveLog(given.store, given.time));
  const setHidden = (value) =>
    page.evaluate((value) => {
      Object.defineProperty(document, 'hidden', { value, configurable: true });
      document.dispatchEvent(new Event('visibilitychange'));
    }, value);
  await page.clock.install();
  await page.goto('/deletions');
  await link('first').waitFor();
  await setHidden(true);
  await page.clock.fastForward(60_000);
  await given.deleted(['second']).save();

  const [asked, network] = [barrier(), barrier()];
  await page.route('**/status?', async (route) => {
    asked.open();
    await network.opened;
    await route.continue();
  });
  await setHidden(false);
  await Promise.all([asked.opened, link('second').waitFor()]);
  expect(await page.getByRole('alert').count()).toBe(0);

  await page.clock.fastForward(10_000);
  network.open();
  // After 15 s with no status, the page would say that Sexton does not answer.
  await page.waitForRequest('**/status?', { timeout: 15_000 });
});

test('a part of a name, or a name in two namespaces, gives a list of matches', async () => {
  const given = new GivenStore().deleted(['web-1']).configMap('web-2');
  given.see('ConfigMap', { namespace: 'shop', name: 'web-1', uid: 'twin' });
  const { page, see, expectNames, expectAccessible } = await open(given, '/why/configmap/web-1');
  await expectNames(['web-1', 'web-1']);
  await page.getByLabel('Object, as').fill('WEB');
  await page.keyboard.press('Enter');
  await expectNames(['web-1', 'web-2', 'web-1']);
  await expectAccessible();
  await page.getByLabel('Object, as').fill('db');
  await page.keyboard.press('Enter');
  await see('No object has "db" in its name');
});

test('the overview has the oldest of what is stuck and counts the rest, and the header follows the kinds', async () => {
  const given = new GivenStore();
  for (let index = 0; index < 26; index += 1) {
    const [name, deletionTimestamp] = [
      `a-name-that-is-far-too-long-for-its-column-in-any-table-${index}`,
      given.after(1).now,
    ];
    given.see('ConfigMap', {
      namespace: 'apps',
      name,
      uid: name,
      deletionTimestamp,
      finalizers: ['example.com/x'],
    });
  }
  await given.store.lease(termLeaseOf(given.view.rows('leaders', 'watcher')[0].term));
  const { page, link, expectAccessible } = await open(given.after(120).heartbeat(), '/overview');
  await link('6 more').waitFor();
  expect(await page.locator('tbody a').first().textContent()).toMatch(/-0$/);
  await expectAccessible();
  await given.coverage('ConfigMap', 'blind').save();
  await link('1 of 2 kinds in view').waitFor();
  await given.coverage('ServiceAccount', 'blind').save();
  await link('No kind in view').waitFor();
});

test('a draft and its backtest outlast links, reloads and Back, and the backtest keeps fact apart', async () => {
  const given = new GivenStore().clock().configMap('old');
  for (let beats = 0; beats < 120; beats += 1) given.after(30).heartbeat();
  given.gone('old');
  const { page, see, link, button, rewrite, expectAccessible } = await open(given, '/rules?rule=r');
  await see('1 valid rule.');
  await rewrite('');
  await see('The editor has no rule in it.');
  expect(await button('Backtest').isDisabled()).toBe(true);

  const spec = { grace: '0s', match: { kinds: ['ConfigMap'] }, when: { expired: { after: '10m' } } };
  await rewrite(
    JSON.stringify({
      apiVersion: 'sexton.dev/v1alpha1',
      kind: 'CleanupRule',
      metadata: { name: 'mine' },
      spec,
    }),
  );
  for (const name of ['r', 'Rules']) {
    await link(name).click();
    await page.reload();
    await see('"mine"');
  }
  await button('Backtest').click();
  await link('old').click();
  await link('Step through it').waitFor();
  await page.goBack();
  await link('old').waitFor();
  const [, simulated, real] = await page.getByRole('row', { name: /^old/ }).getByRole('cell').allInnerTexts();
  expect([simulated, real]).toEqual([
    expect.stringMatching(/^expired\n.* 05:40:00/),
    expect.stringMatching(/^deleted by others\n.* 06:30:00/),
  ]);
  await expectAccessible();

  await page.goto('/rules?rule=r#draft=pasted');
  await see('pasted');
  await button('Go back to it').click();
  await see('"mine"');
});

test('a rule in the cluster that cannot be read is shown as it was written, with its error', async () => {
  const given = new GivenStore().kind(CLEANUP_RULE);
  const spec = { match: { kinds: ['ConfigMap'], namespacs: ['a'] }, when: { expired: { after: '1d' } } };
  given.see(CLEANUP_RULE, { name: 'typo', uid: 'typo' }, { spec });
  const version = { name: 'typo', ruleKind: CLEANUP_RULE, source: 'cluster', origin: 'typo' };
  given.record({ type: 'rule', ...version, spec: null, kinds: [], problem: 'It is not valid.' });
  const { page, see } = await open(given, '/rules?rule=typo');
  await see(/Line \d+.*namespacs/);
  expect(await page.getByRole('textbox').innerText()).toContain('name: typo');
});

test('a controller is listed with the rules, is called a controller, and has no editor', async () => {
  const given = new GivenStore();
  const { when: _, ...common } = ruleNamed(given.view, 'r').spec;
  const controller = {
    ...common,
    generate: [],
    onRuleDelete: 'Orphan',
    controller: { hash: 'a', resources: [] },
  };
  const version = {
    name: 'storage',
    ruleKind: GENERATE_RULE,
    source: 'file',
    origin: 'storage.ts',
    kinds: [],
  };
  given.record({ type: 'rule', ...version, spec: controller, problem: 'Its kind is not served.' });
  const { page, see, link } = await open(given, '/overview');
  await see('The controller storage does nothing.');
  await link('Rules').click();
  await link('storage').click();
  await see('What the controller storage wants');
  expect(await page.getByRole('textbox').count()).toBe(0);
});
