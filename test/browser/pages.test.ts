import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { findPrograms } from '@sexton/sandbox';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { useBrowser } from '../support/browser.ts';
import { consoleOf } from '../support/served.ts';
import { runSexton, spawnSexton } from '../support/sexton.ts';
import { IS_FULL } from '../support/size.ts';

const openTab = useBrowser();
const home = mkdtempSync(join(tmpdir(), 'sexton-test-'));
let url: string;

beforeAll(async () => {
  const programs = await findPrograms('controllers', process.env);
  const env = { TMPDIR: home, KUBEBUILDER_ASSETS: dirname(programs['kube-controller-manager']) };
  const demo = spawnSexton(home, ['demo', '--serve'], { env });
  url = await consoleOf(demo);
  return () => demo.stop().then(() => rmSync(home, { recursive: true }));
});

/** Each page, and something that the demo's story puts on it. */
const PAGES = {
  '/overview': 'holds 8 objects since it went over its budget',
  '/deletions': 'A cascade of 11 objects.',
  '/why/deploy/checkout?namespace=preview-pr-57&view=changes':
    'It all began when system:serviceaccount:ci:pipeline deleted',
  '/time-travel/cm/staging': '24 × Pod',
  '/leftovers': 'Draft a rule',
  '/stuck?for=0s': 'artifacts',
  '/changes?namespace=shop': 'created',
  '/held': 'Blast radius: 8 objects, and with that 24 Pod, 8 ReplicaSet.',
  '/rules?rule=preview-apps': '1 valid rule.',
};

// The other tests check their pages in light.
test.each([...(IS_FULL ? [['light', 1600]] : []), ['dark', 360]])(
  "the demo's story fills each page, which is accessible in %s at %i pixels",
  async (colorScheme, width) => {
    const { page, expectAccessible } = await openTab(url, { colorScheme, viewport: { width, height: 800 } });
    for (const [path, text] of Object.entries(PAGES)) {
      await page.goto(path);
      await page.getByText(text).first().waitFor({ state: 'attached' });
      await expectAccessible();
    }
  },
);

test.each(['/overview', '/leftovers', '/deletions', '/why/cm/pr-57'])(
  '%s loads under 250 KB of script, under a strict policy',
  async (path) => {
    const { page } = await openTab(url);
    const response = await page.goto(path);
    await page.locator('main .card').first().waitFor();
    const bytes = await page.evaluate(() =>
      performance
        .getEntriesByType('resource')
        .reduce((sum, { name, encodedBodySize }) => sum + (name.endsWith('.js') ? encodedBodySize : 0), 0),
    );
    expect(bytes).toBeGreaterThan(50_000);
    expect(bytes).toBeLessThan(250_000);
    expect(response.headers()['content-security-policy']).toMatch(
      /^default-src 'none'; script-src 'self'; style-src 'self';/,
    );
  },
);

test('brushing the timeline and the filters narrow the list, and the URL has them', async () => {
  const { page, see, press } = await openTab(url, { expected: /status of 400/ });
  await page.goto('/deletions');
  await page.locator('.bar[data-tone=held]').last().waitFor();
  const [plot, bar] = [
    await page.locator('.plot').boundingBox(),
    await page.locator('.bar[data-tone=held]').last().boundingBox(),
  ];
  await page.mouse.move(plot.x + 46, plot.y + 40);
  await page.mouse.down();
  await page.mouse.move(bar.x - 2 * bar.width, plot.y + 40, { steps: 4 });
  await page.mouse.up();
  await page.waitForURL(/since=.*until=/);
  await see('pr-42');
  expect(await page.getByText('8 held').count()).toBe(0);

  await press(page.getByRole('button', { name: 'Clear' }));
  await page.waitForURL(/deletions$/);
  await page.getByLabel('Deleted by', { exact: true }).fill('pipeline');
  await page.keyboard.press('Enter');
  await expect.poll(() => page.locator('tbody a').allInnerTexts()).toEqual(['staging', 'pr-57']);
  await page.getByLabel('State').fill('deletd');
  await page.keyboard.press('Enter');
  await see('Did you mean "deleted"?');
});

test('a typed time is local, a pasted draft is taken up, and a wrong link leads back', async () => {
  const { page, see } = await openTab(url, { expected: /status of 404/ });
  await page.goto('/deletions');
  await page.getByLabel('Name contains').fill('PR-42-R');
  await page.getByLabel('From', { exact: true }).fill('2020-01-02 9:30');
  await page.keyboard.press('Enter');
  await page.waitForURL(({ searchParams }) => searchParams.get('since') === '2020-01-02T04:00:00.000Z');
  await see(/^2 objects\.$/);

  await page.goto('/rules');
  await see('old-config-maps');
  await page.goto('/rules#draft=pasted');
  await see('pasted');

  expect((await page.goto('/deletion')).status()).toBe(404);
  await page.getByRole('link', { name: 'Deletions', exact: true }).waitFor();
  expect((await (await fetch(`${url}/deletion`)).json()).error.code).toBe('no-route');
});

async function serve(store) {
  const sexton = spawnSexton(home, ['console', '--store', store, '--listen', '127.0.0.1:0']);
  onTestFinished(() => sexton.stop());
  return consoleOf(sexton);
}

test('an exported file is shown as it stood, and takes no command', async () => {
  const { page, see } = await openTab(await serve(resolve('examples/demo.sexton')), {
    expected: /status of 404/,
  });
  await page.goto('/held');
  await see('This is an exported file.');
  for (const name of ['Approve 8 deletions…', 'Pause all writes…'])
    expect(await page.getByRole('button', { name }).isDisabled()).toBe(true);
  await page.goto('/why/cm/never-was');
  await see('The log has no ConfigMap named "never-was".');
  await page.getByLabel('Object, as').fill('cm/pr-42-routes');
  await page.keyboard.press('Enter');
  await see('it comes out the same.');
});

test.runIf(IS_FULL)('a pruned log says so, and where to look', async () => {
  const store = join(home, 'pruned');
  await runSexton(home, ['import', resolve('examples/demo.sexton'), '--store', store]);
  expect(await runSexton(home, ['prune', '--before', '0s', '--yes', '--store', store])).toMatchObject({
    code: 0,
  });
  const { page, see } = await openTab(await serve(store));
  await page.goto('/deletions');
  await see(/The log is pruned up to .* open an export that was made before then./);
  await see('Not recording');
});
