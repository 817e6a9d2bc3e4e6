/** Makes the README's picture from the demo. */
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { launchChromium } from '../support/chromium.ts';
import { consoleOf } from '../support/served.ts';
import { spawnSexton } from '../support/sexton.ts';

const home = mkdtempSync(join(tmpdir(), 'sexton-test-'));
const demo = spawnSexton(home, ['demo', '--serve'], { env: { ...process.env, TMPDIR: home }, nodeArgs: [] });
const browser = await launchChromium();
try {
  const baseURL = await consoleOf(demo);
  const page = await browser.newPage({
    baseURL,
    viewport: { width: 1440, height: 800 },
    timezoneId: 'Europe/Berlin',
  });
  const { items } = await (await fetch(`${baseURL}/api/v1/deletions?kind=pod&name=checkout`)).json();
  await page.goto(`/why/${items[0].uid}`);
  await page.getByText('The hash chain is intact').waitFor();
  await page.screenshot({ path: 'docs/console.png' });
} finally {
  await Promise.all([browser.close(), demo.stop()]);
  rmSync(home, { recursive: true });
}
