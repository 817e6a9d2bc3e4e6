import { systemClock } from '@sexton/host';
import { expect, test } from 'vitest';
import { MemoryStore } from '../../packages/store/src/memory/memory-store.ts';
import { useBrowser } from '../support/browser.ts';
import { crowd } from '../support/crowded-log.ts';
import { serveLog } from '../support/served-log.ts';

const openTab = useBrowser();

/** How quick it is, `npm run bench` says. */
test('an owner of 5,000 dependents is one row and two boxes, and the document stays small', async () => {
  const store = new MemoryStore({ build: 'test', process: 'test' }, systemClock);
  await crowd(store, { alone: 100, dependents: 5000 });
  const { page, see, press } = await openTab(await serveLog(store));
  const elements = () => page.locator('*').count();

  await page.goto('/deletions');
  await see('A cascade of 5,001 objects.');
  await press(page.getByRole('button', { name: 'The cascade from ConfigMap shop/hub' }));
  await see('spoke-0');
  await page
    .getByRole('region', { name: 'Deletions' })
    .evaluate((element) => element.scrollTo(0, element.scrollHeight));
  await see('alone-0');
  expect(await elements()).toBeLessThan(1500);

  await page.getByRole('link', { name: 'alone-0' }).click();
  await page.getByRole('link', { name: 'Step through it' }).waitFor();
  await page.goBack();
  await page.getByRole('link', { name: 'alone-0' }).waitFor();

  await page.goto('/time-travel/hub');
  await see('5,000 alive');
  await press(page.getByRole('slider'), 'End');
  await see('5,000 gone');
  expect([await page.locator('.graph li').count(), (await elements()) < 1500]).toEqual([2, true]);
});
