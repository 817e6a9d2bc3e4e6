import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { useBrowser } from '../support/browser.ts';
import { inParallel, ownedBy, pathOf } from '../support/kube.ts';
import { useServers } from '../support/scene.ts';
import { consoleOf } from '../support/served.ts';
import { spawnSexton } from '../support/sexton.ts';
import { shellIn } from '../support/shell.ts';
import { IS_FULL } from '../support/size.ts';
import { newUndoScene, startAllControllers } from '../support/undo-scene.ts';

const servers = useServers();
const openTab = useBrowser();
let controllers: { stop(): Promise<void> };
beforeAll(async () => {
  controllers = await startAllControllers(servers.plane, 'namespace,garbagecollector');
});
afterAll(() => controllers?.stop());

const PHONE = { colorScheme: 'dark', viewport: { width: 360, height: 800 } };
const FINALIZED = { finalizers: ['example.com/cleanup'] };
const MARKUP = '<img src=x>';

const button = (page, name) => page.getByRole('button', { name, exact: true });
const namesIn = (page, list) =>
  page.getByRole('region', { name: list, exact: true }).locator('tbody .name').allInnerTexts();
const commandIn = (page, name) => page.getByRole('region', { name }).innerText();

async function newPagesScene() {
  const scene = await newUndoScene(servers);
  const { kube, namespace, home, store, ask } = scene;
  return {
    ...scene,
    map: (name, metadata = {}, data = {}) =>
      kube.create('ConfigMap', { namespace, name, ...metadata }, { data }),
    ofGoneRelease: {
      annotations: { 'meta.helm.sh/release-name': 'old', 'meta.helm.sh/release-namespace': namespace },
    },
    shell: await shellIn(home, ['kubectl'], { KUBECONFIG: servers.plane.kubeconfig, SEXTON_STORE: store }),
    /** A time by which the log has these objects as they are now. */
    timeWith: async (...objects) => (await ask('cluster', { at: await scene.positionWith(...objects) })).at,
    untilStuck: (count) =>
      expect.poll(async () => (await ask('stuck', { for: '0s', namespace })).items.length).toBe(count),
  };
}

test('a leftover is backtested, a stuck Namespace is let go, and the printed command restores it', async () => {
  const { kube, namespace, map, ofGoneRelease, shell, timeWith, ...scene } = await newPagesScene();
  const settings = await map('settings', {}, { colour: 'red' });
  const objects = [
    settings,
    await map('banner', ofGoneRelease),
    await map('part', ownedBy(settings)),
    await kube.create('Secret', { namespace, name: 'db' }, { stringData: { password: 'hunter2' } }),
  ];
  const { url } = await scene.start({ rules: [], watch: 'cm,secrets', 'seal-to': scene.recipient });
  const then = await timeWith(...objects);
  const { page, see, press, expectAccessible } = await openTab(url, { expected: /status of 503/ });

  await page.goto(`/leftovers?namespace=${namespace}`);
  await see(`It was part of the Helm release ${namespace}/old, which is gone.`);
  await see(/Sexton could not check \d+ kinds/);
  await expectAccessible();
  await press(page.getByRole('link', { name: `Draft a rule for ConfigMap ${namespace}/banner` }));
  await see('1 valid rule.');
  await press(button(page, 'Backtest'));
  await page.getByRole('link', { name: 'banner', exact: true }).waitFor();

  await timeWith(
    await kube.send('PATCH', `${pathOf(settings)}?fieldManager=painter`, { data: { colour: MARKUP } }),
  );
  await page.goto('/changes');
  await page.getByRole('combobox', { name: 'Namespace' }).fill(namespace);
  await page.getByRole('textbox', { name: 'From' }).fill(then);
  await page.keyboard.press('Enter');
  await see(`What changed in ${namespace}`);
  await press(button(page, `More about ConfigMap ${namespace}/settings`));
  expect(await page.getByRole('dialog').innerText()).toMatch(
    /data.colour by painter\s+"red".*"<img src=x>"/s,
  );
  await page.keyboard.press('Escape');
  const changes = page.url().replace(/&open=.*/, '');

  await map('pinned', FINALIZED);
  await kube.send('DELETE', `/api/v1/namespaces/${namespace}`);
  await page.goto(`/stuck?for=0s&namespace=${namespace}`);
  await see('finalizer not removed');
  await expect.poll(() => page.locator('.waits .name').allInnerTexts()).toEqual([namespace, 'pinned']);
  await expectAccessible();
  await shell(await commandIn(page, 'As a last resort'));
  await see(`Nothing that Sexton sees is stuck in ${namespace}.`);

  await page.setViewportSize(PHONE.viewport);
  await page.goto(changes);
  await see('Deleted 4');
  expect(await namesIn(page, 'Changes')).toEqual(['banner', 'settings', 'part', 'db']);
  await press(button(page, 'What it held'));
  await see('4 objects: 3 ConfigMap, 1 Secret.');
  await see(/The list leaves out \d+ kinds, as Sexton cannot say what there was/);
  await press(button(page, 'Restore plan'));
  await see('To create, in this order: 5');
  await expectAccessible();
  const command = await commandIn(page, 'The restore command');
  expect(command).toBe(`sexton restore -n ${namespace} --at ${then} --identity key.txt --apply`);
  expect(await shell(command)).toContain('Restored 5 of 5 objects.');
  expect((await kube.find('ConfigMap', namespace, 'settings')).data).toEqual({ colour: 'red' });
});

test.runIf(IS_FULL)('an export shows all three, and its restore command works through kubectl', async () => {
  const { kube, namespace, home, map, shell, timeWith, ...scene } = await newPagesScene();
  const role = await kube.create('Role', { namespace, name: `it's ${MARKUP}\nkind: x` });
  const [idle, lost, pinned] = [await map('idle'), await map('lost'), await map('pinned', FINALIZED)];
  const secret = await kube.create(
    'Secret',
    { namespace, name: 'db' },
    { stringData: { password: 'hunter2' } },
  );
  // An object that was created within 3 s of a period's start counts as created in it.
  await setTimeout(3100);
  const beforeTheLog = new Date().toISOString();
  await scene.start({ rules: [], watch: null });
  await timeWith(role, idle, lost, pinned, secret);
  for (const object of [pinned, lost, secret]) await kube.remove(object);
  await Promise.all([scene.untilGone(lost, secret), scene.untilStuck(1)]);
  const file = join(home, 'incident.sexton');
  await shell(`sexton export ${file}`);
  const served = spawnSexton(home, ['console', '--store', file, '--listen', '127.0.0.1:0']);
  onTestFinished(() => served.stop());
  const { page, see, press, expectAccessible } = await openTab(await consoleOf(served), {
    ...PHONE,
    expected: /status of (404|503)/,
  });

  await page.goto(`/leftovers?namespace=${namespace}`);
  await press(page.getByRole('link', { name: /Draft a rule for Role/ }));
  await see('1 valid rule.');
  await see('A backtest lists it only once Sexton has seen it unused for');
  await page.goBack();
  await press(page.getByRole('button', { name: /More about Role/ }));
  await expectAccessible();
  expect(await page.locator('main img').count()).toBe(0);
  await shell(await page.getByRole('region', { name: 'The command that deletes it' }).textContent());
  expect(await kube.exists(role)).toBe(false);
  await page.keyboard.press('Escape');
  await expect.poll(() => page.locator(':focus').getAttribute('aria-label')).toMatch(/More about Role/);
  await press(button(page, `More about ConfigMap ${namespace}/idle`));
  await shell(await commandIn(page, 'The command that keeps it'));
  expect((await kube.send('GET', pathOf(idle))).metadata.annotations).toEqual({ 'sexton.dev/keep': 'true' });

  await page.goto(`/stuck?for=0s&namespace=${namespace}`);
  await shell(await commandIn(page, 'As a last resort'));

  await page.goto(`/changes?view=restore&namespace=${namespace}&since=${beforeTheLog}`);
  await see(/The log begins after .* Choose a later time/);
  await press(button(page, 'What changed'));
  await press(page.getByRole('link', { name: 'Plan a restore' }));
  await see('Cannot come back: 1');
  await expectAccessible();
  await shell((await commandIn(page, 'The restore command')).replace('FILE', file));
  expect(await kube.find('ConfigMap', namespace, 'lost')).toBeDefined();
});

test.runIf(IS_FULL)('a reader of one namespace is told what they may not see', async () => {
  const { kube, namespace, owners, map, ofGoneRelease, timeWith, ...scene } = await newPagesScene();
  const mayGet = [{ apiGroups: [''], resources: ['configmaps'], verbs: ['get'] }];
  const { token } = await kube.account(owners, 'reader', mayGet, namespace);
  const hidden = await kube.create('ConfigMap', { namespace: owners, name: 'hidden', ...ofGoneRelease });
  const [banner, lost, pinned] = [
    await map('banner', ofGoneRelease),
    await map('lost'),
    await map('pinned', FINALIZED),
  ];
  await scene.start({ rules: [], watch: 'cm,secrets' });
  const then = await timeWith(hidden, banner, lost, pinned);
  for (const object of [pinned, lost]) await kube.remove(object);
  await Promise.all([scene.untilGone(lost), scene.untilStuck(1)]);
  const { listen } = await scene.spawn({ rules: [], roles: 'api', auth: 'kubernetes' }).started();
  const { page, see, press, expectAccessible } = await openTab(listen, {
    expected: /status of (40[13]|503)/,
  });
  const open = (name) => press(page.getByRole('navigation').getByRole('link', { name }));

  await page.goto('/leftovers');
  await page.getByLabel('Token').fill(token);
  await page.keyboard.press('Enter');
  await see('You may not see the evidence or run a backtest');
  expect(await namesIn(page, 'Leftovers')).toEqual(['banner']);

  await open('Stuck');
  await page.getByLabel('Terminating for').selectOption('1h');
  await press(button(page, 'Show 1 newer one'));
  await see("You may not see the finalizer's controller");

  await open('Changes');
  await page.getByRole('textbox', { name: 'From' }).fill(then);
  await page.getByRole('combobox', { name: 'Namespace' }).fill(owners);
  await press(button(page, 'What it held'));
  await see(/The list leaves out \d+ kinds, which you may not see/);
  expect(await page.locator('main').innerText()).not.toMatch(/held nothing|hidden/);
  await page.getByRole('combobox', { name: 'Namespace' }).fill(namespace);
  await press(button(page, 'Restore plan'));
  await see('The command also restores objects that you may not see here.');
  await expectAccessible();
});

test.runIf(IS_FULL)(
  'thousands of objects keep each page small, and a cut list says how many more there are',
  async () => {
    const { kube, namespace, map, ofGoneRelease, timeWith, ask, ...scene } = await newPagesScene();
    const maps = await inParallel(2100, (index) => map(`map-${index}`, { ...ofGoneRelease, ...FINALIZED }));
    const { url } = await scene.start({ rules: [], watch: 'cm,secrets' });
    const then = await timeWith(maps.at(-1));
    const { page, see, press } = await openTab(url, { expected: /status of 503/ });
    const expectSmall = async (path, text) => {
      await page.goto(path);
      await see(text);
      expect(await page.locator('*').count(), path).toBeLessThan(1500);
    };

    await expectSmall(`/leftovers?namespace=${namespace}`, '2,100 leftovers');
    await page.getByLabel('Name contains').pressSequentially('map-2099');
    await expect.poll(() => namesIn(page, 'Leftovers')).toEqual(['map-2099']);

    await kube.send('DELETE', `/api/v1/namespaces/${namespace}/configmaps`);
    await expect.poll(async () => (await ask('changes', { namespace, since: then })).items.length).toBe(2100);
    const changes = `/changes?${new URLSearchParams({ namespace, since: then })}`;
    await expectSmall(changes, 'Updated 2,100');
    await expectSmall(`${changes}&view=contents`, '2,100 objects');
    await expectSmall(`${changes}&view=restore`, 'To create, in this order: 2,100');
    await expectSmall('/stuck?for=0s', /10\d more are terminating/);
    const third = page.getByRole('button', { name: /^Show the chain of/ }).nth(2);
    const name = (await third.getAttribute('aria-label')).replace('Show the chain of ', '');
    await press(third);
    await page.getByRole('heading', { name, exact: true }).waitFor();
  },
);
