import { expect, test } from 'vitest';
import { useBrowser } from '../support/browser.ts';
import { barrier } from '../support/fault-proxy.ts';
import { GivenStore } from '../support/given-store.ts';
import { serveLog } from '../support/served-log.ts';

const openTab = useBrowser();

/** The budget holds twelve ConfigMaps. The first owns the second, and both own one ServiceAccount. */
async function openWave() {
  const given = new GivenStore({ budget: { max: 0, per: '10m' } }).trigger();
  const names = Array.from({ length: 12 }, (_, index) => `cm-${12 - index}`);
  const ownedBy = (...owners) =>
    owners.map((name) => ({ apiVersion: 'v1', kind: 'ConfigMap', name, uid: name }));
  for (const name of names)
    given.downstream({}, { name, uid: name, ownerReferences: name === 'cm-2' ? ownedBy('cm-1') : [] });
  given.see('ServiceAccount', {
    namespace: 'apps',
    name: 'sa',
    uid: 'sa',
    ownerReferences: ownedBy('cm-1', 'cm-2'),
  });
  given.gone().read().plan().plan();
  const tab = await openTab(await serveLog((await given.save()).store, given.time), {
    expected: /net::ERR_/,
  });
  await tab.page.goto('/held');
  const approve = async () => {
    await tab.button('Approve 12 deletions…').click();
    await tab.page.getByLabel('Your name').fill('on-call');
    await tab.page.keyboard.press('Enter');
  };
  return { ...tab, approve, outcomes: tab.page.getByRole('region', { name: 'Outcomes' }) };
}

test('a wave counts each object once, is in order, and can be searched', async () => {
  const { page, see, expectAccessible } = await openWave();
  await see('Blast radius: 12 objects, and with that 1 ServiceAccount. That is 13 objects in all.');
  await page.getByRole('searchbox').fill('CM-1');
  await see('4 of 12 match. A search does not narrow an approval.');
  expect(await page.locator('tbody a').allInnerTexts()).toEqual(['cm-1', 'cm-10', 'cm-11', 'cm-12']);
  await expectAccessible();
});

test('a slow approval offers no Cancel once it is sent, and its outcome follows the reader', async () => {
  const { page, see, link, button, approve, outcomes, expectAccessible } = await openWave();
  const network = barrier();
  await page.route('**/approve?', (route) => network.opened.then(() => route.continue()));
  await approve();
  await see('The request has been sent, and cannot be taken back.');
  expect(await button('Cancel').count()).toBe(0);
  await link('Deletions').click();
  network.open();
  await outcomes.getByText('Approved 12 deletions').waitFor();
  await expectAccessible();
  const { y, height } = await outcomes.boundingBox();
  expect([y > 0, y + height <= page.viewportSize().height]).toEqual([true, true]);
});

test('an approval that gets no answer says whether it arrived', async () => {
  const { page, see, button, approve } = await openWave();
  await page.route('**/approve?', (route) => route.abort(), { times: 1 });
  await approve();
  await see('Of its 12 objects, 12 still wait for approval.');
  await button('Dismiss').click();
  await page.route('**/approve?', (route) => route.fetch().then(() => route.abort()));
  await approve();
  await see('It seems to have been recorded');
});
