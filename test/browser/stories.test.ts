import { expect, test } from 'vitest';
import { useBrowser } from '../support/browser.ts';
import { ownedBy } from '../support/kube.ts';
import { ALIVE, DELETED, newScene, useServers } from '../support/scene.ts';
import { IS_FULL } from '../support/size.ts';

const servers = useServers();
const openTab = useBrowser();

const MARKUP = '<img src=x onerror=alert(1)>';
const button = (page, name) => page.getByRole('button', { name, exact: typeof name === 'string' });

test('from deleting a trigger to reading its story, by keyboard', async () => {
  const { start, kube, trigger, downstream, until, namespace, owners } = await newScene(servers);
  const { url } = await start();
  const owner = await trigger();
  const orphan = await downstream('routes', owner, { annotations: { note: MARKUP } }, { data: { a: 'one' } });
  const leaf = await kube.create('ConfigMap', { namespace, name: 'leaf', ...ownedBy(orphan) });
  await kube.patch(orphan, { data: { a: 'two' } });
  await until(leaf, { state: 'alive' });
  await until(orphan, ALIVE);

  const { page, see, press, expectAccessible } = await openTab(url);
  await page.goto('/');
  await see('Sexton is healthy.');
  await press(page.getByRole('link', { name: 'Deletions', exact: true }));
  await see('Nothing has been deleted yet.');
  await expectAccessible();
  await page.goto('/deletions?since=1h&until=2999-01-01');
  await see('No deletion passes these filters.');

  await kube.remove(owner);
  await until(orphan, DELETED);
  await kube.remove(leaf);
  await see('A cascade of 3 objects.');
  expect(await page.getByRole('row').count()).toBe(2);
  await press(button(page, `The cascade from ServiceAccount ${owners}/owner`));
  await press(page.getByRole('link', { name: 'leaf' }));
  await see(`ConfigMap ${namespace}/leaf was deleted because Sexton deleted ConfigMap ${namespace}/routes`);
  const arrows = await page
    .locator('.arrow i')
    .evaluateAll((all) => all.map((each) => getComputedStyle(each).borderTopStyle));
  expect(arrows).toEqual(['dotted', 'solid', 'dashed']);

  await press(page.locator('.chain').getByRole('link', { name: 'routes' }));
  await see(`ConfigMap ${namespace}/routes was deleted by Sexton under the rule orphans.`);
  await see('Decided again from the log alone, it comes out the same.');
  await see(`note: ${MARKUP}`);
  const attempt = page.locator('[data-role=attempt] time');
  const at = new Date(await attempt.getAttribute('datetime'));
  const clockAt = (offsetMinutes) => new Date(+at + offsetMinutes * 60_000).toISOString().slice(11, 23);
  expect(await attempt.innerText()).toMatch(new RegExp(`${clockAt(330)}\n.*${clockAt(0)} UTC`));
  await press(button(page, 'Changes'));
  expect(await page.locator('.diff-code-delete').first().innerText()).toContain('a: one');
  await expectAccessible();
  await press(button(page, 'Restore manifest'));
  await page.reload();
  expect(await page.getByRole('region', { name: 'The restore manifest' }).innerText()).toMatch(
    /a: two.*name: routes/s,
  );
  expect(await page.locator('main img').count()).toBe(0);

  await press(page.getByRole('link', { name: 'Step through it' }));
  const states = () =>
    page.locator('.graph li').evaluateAll((all) =>
      all
        .map((each) => each.dataset.state)
        .sort()
        .join(),
    );
  await expect.poll(states).toBe('alive,alive,alive');
  await press(page.getByRole('slider'), 'ArrowRight');
  await expect.poll(states).toBe('alive,alive,gone');
  await page.waitForURL(/at=\d+/);
  await page.reload();
  await expect.poll(states).toBe('alive,alive,gone');
  await press(page.getByRole('slider'), 'End');
  await expect.poll(states).toBe('gone,gone,gone');
  await page.keyboard.press('Home');
  await expect.poll(states).toBe('alive,not yet,not yet');
});

test('from a held wave to its approval, which covers what was shown and nothing later', async () => {
  const { start, rule, kube, trigger, downstream, until, ask, namespace } = await newScene(servers);
  const { url } = await start({ rules: [rule({ budget: { max: 1, per: '1h' } })] });
  const [owner, laterOwner] = [await trigger(), await trigger('later')];
  const wave = [await downstream('a', owner), await downstream('b', owner)];
  const kept = await downstream('kept', owner, { annotations: { 'sexton.dev/keep': 'true' } });
  const late = await downstream('late', laterOwner);
  await kube.create('ConfigMap', { namespace, name: 'leaf', ...ownedBy(wave[0]) });
  for (const each of [...wave, kept, late]) await until(each, ALIVE);

  const { page, see, press, expectAccessible } = await openTab(url);
  await page.goto('/held');
  await see('Nothing is held.');
  await kube.remove(owner);
  await see('Blast radius: 2 objects, and with that 1 ConfigMap.');
  await see('No approval can release this one');

  await press(button(page, 'Pause all writes…'));
  await page.getByLabel('Why, for whoever').fill(MARKUP);
  await page.getByLabel('Your name').fill('on-call');
  await page.keyboard.press('Enter');
  await see(MARKUP);
  expect((await ask('status')).paused).toMatchObject({ by: { username: 'on-call' }, note: MARKUP });
  await button(page, 'Resume…').waitFor();
  expect(await button(page, 'Resume…').evaluate((element) => element.matches(':focus'))).toBe(true);
  await press(button(page, 'Resume…'));
  await see('No deletion waits for the pause alone.');
  await press(button(page, 'Resume'));
  await button(page, 'Pause all writes…').waitFor();
  for (const each of wave) await until(each, { holds: ['budget'] });

  await page.reload();
  await press(button(page, 'Approve 2 deletions…'));
  await expectAccessible();
  await page.keyboard.press('Enter');
  await page.getByRole('dialog').waitFor({ state: 'detached' });
  expect(await kube.exists(wave[0])).toBe(true);

  await press(button(page, 'Approve 2 deletions…'));
  await kube.remove(laterOwner);
  await see('Approve 3 deletions…');
  await page.getByLabel('Your name').fill('on-call');
  await press(button(page, 'Approve 2 deletions'));
  await see('Approved 2 deletions');
  for (const each of wave)
    expect(JSON.stringify(await until(each, DELETED))).toContain('on-call approved it');
  await button(page, 'Approve 1 deletion…').waitFor();
  expect([await kube.exists(late), await kube.exists(kept)]).toEqual([true, true]);

  await button(page, 'Pause all writes…').click();
  await button(page, 'Pause').click();
  // An approval of what the page showed before the pause would be out of date.
  await see('rule over budget, paused');
  await button(page, 'Approve 1 deletion…').click();
  await button(page, 'Approve 1 deletion').click();
  await see('Resuming will delete this one');
  await button(page, 'Resume…').click();
  await page.getByRole('dialog').getByText('late', { exact: true }).waitFor();
  await expectAccessible();
  await button(page, 'Resume').click();
  await until(late, DELETED);
});

test.runIf(IS_FULL)('a rule is edited with its errors in place, and backtested', async () => {
  const { start, kube, until, namespace } = await newScene(servers);
  const { url } = await start();
  await until(await kube.create('ConfigMap', { namespace, name: 'old' }), { state: 'alive' });
  const { page, see, press, expectAccessible } = await openTab(url);
  await page.goto('/rules');
  await press(page.getByRole('link', { name: 'orphans' }));
  await see('from: Annotation');

  const type = async (when) => {
    await press(page.getByRole('textbox'), 'Control+a');
    const spec = `spec:\n  grace: 0s\n  match: {kinds: [cm], namespaces: [${namespace}]}\n  when: ${when}`;
    await page.keyboard.insertText(
      `apiVersion: sexton.dev/v1alpha1\nkind: CleanupRule\nmetadata: {name: aged}\n${spec}`,
    );
  };
  await type('{expired: {after: soon}}');
  await see('Expected a duration');
  expect((await page.locator('.cm-lintRange-error').allInnerTexts()).join('')).toMatch(/soon/);
  expect(await button(page, 'Backtest').isDisabled()).toBe(true);
  await expectAccessible();

  await type('{expired: {after: 1s}}');
  await page.waitForURL(/#draft=.*1s/);
  await page.reload();
  await see('1 valid rule.');
  await expect
    .poll(async () => {
      await press(button(page, 'Backtest'));
      return page.getByText('it would have deleted').innerText();
    })
    .toContain('deleted 1 object.');
  await page.getByRole('link', { name: 'old', exact: true }).waitFor();
  await expectAccessible();
});

test.runIf(IS_FULL)(
  'a blind kind shows with its fix and as a gap, and a lost server never looks current',
  async () => {
    const { launch, kube, owners, untilKind } = await newScene(servers);
    const readable = {
      apiGroups: ['*'],
      resources: ['namespaces', 'customresourcedefinitions', 'clusterroles'],
      verbs: ['get', 'list', 'watch'],
    };
    const { token } = await kube.account(owners, 'sexton', [readable]);
    const sexton = await launch({ token, rules: [], watch: 'sa,clusterroles' });
    await untilKind('ServiceAccount', { state: 'blind' });
    await untilKind('ClusterRole', { state: 'live' });
    // A request that meets the server as it stops is refused, cut off, or answered with 503.
    const { page, see, expectAccessible } = await openTab(sexton.url, {
      expected: /net::ERR_|status of 503/,
    });
    await page.goto('/overview');
    await see('Sexton is not healthy');
    await see('1 gap in the record');
    await page.locator('.plot .gap').waitFor();
    await expectAccessible();

    const { items } = JSON.parse(await page.getByRole('region', { name: 'The missing rights' }).innerText());
    for (const manifest of items) await kube.apply(manifest);
    await see('Sexton is healthy.');

    await kube.remove(
      await kube.create('ClusterRole', { name: MARKUP }).then((role) => see('Recording').then(() => role)),
    );
    await page.goto('/deletions');
    await page.getByRole('link', { name: MARKUP }).click();
    await page.getByRole('heading', { name: MARKUP }).waitFor();
    expect(await page.locator('main img').count()).toBe(0);

    await page.goto('/overview');
    await see('Sexton is healthy.');
    await sexton.stop();
    await see('Sexton cannot be reached, so its health is unknown.');
    // Sexton resigns before it stops serving, so its last answer can have problems, which are alerts below the banner.
    expect(await page.getByRole('alert').first().innerText()).toMatch(/This page is as of .* UTC/);
    await expectAccessible();
    await launch({ token, rules: [], watch: 'sa,clusterroles', listen: new URL(sexton.url).host });
    await see('Sexton is healthy.');
  },
);

test('a token is asked for, goes only into a header, and opens what it may get', async () => {
  const { launch, kube, namespace, owners } = await newScene(servers);
  const { url } = await launch({ auth: 'kubernetes' });
  const { token } = await kube.account(
    owners,
    'reader',
    [{ apiGroups: [''], resources: ['configmaps'], verbs: ['get'] }],
    namespace,
  );
  await kube.create('ConfigMap', { namespace, name: 'mine' });
  const { page, see, press, expectAccessible } = await openTab(url, { expected: /status of 40[134]/ });
  const urls = [];
  page.on('request', (request) => urls.push(request.url()));
  const signIn = async (text) => {
    await page.getByLabel('Token').fill(text);
    await page.keyboard.press('Enter');
  };

  await page.goto(`/why/cm/mine?namespace=${namespace}`);
  await signIn('no-such-token');
  await see('Kubernetes does not accept that token.');
  await expectAccessible();
  await signIn(token);
  await see(`ConfigMap ${namespace}/mine exists.`);
  await see(/A replay can name any object.*Ask the cluster's administrator/);
  const kept = [
    urls,
    await page.context().storageState({ indexedDB: true }),
    await page.evaluate(() => [{ ...sessionStorage }, history.state, location.href]),
  ];
  expect(JSON.stringify(kept)).not.toContain(token);

  await press(button(page, 'Sign out'));
  await see('Sign in to Sexton');
  expect(await page.content()).not.toContain('mine exists');
});
