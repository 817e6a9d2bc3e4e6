import { systemClock } from '@sexton/host';
import { openPostgresStore } from '../../packages/store/src/postgres/open-postgres.ts';
import { launchChromium } from '../support/chromium.ts';
import { crowd } from '../support/crowded-log.ts';
import { consoleOf } from '../support/served.ts';
import { createDatabase, query } from '../support/servers.ts';
import { spawnSexton } from '../support/sexton.ts';
import { quantile, secondsOf } from './rig.ts';

const [DELETIONS, DEPENDENTS] = [100_000, 5000];

let crowded: Promise<string> | undefined;

async function crowdedStore({ postgres, sized }) {
  const url = await createDatabase(postgres);
  const store = await openPostgresStore(url, {
    writer: { build: 'bench', process: 'bench' },
    clock: systemClock,
    create: true,
  });
  await crowd(store, { alone: sized(DELETIONS) - sized(DEPENDENTS) - 1, dependents: sized(DEPENDENTS) });
  await store.close();
  await query(url, 'vacuum analyze');
  return url;
}

/** It runs in the page, as text, where the names that the test's compiler adds are unknown. */
const framesWhile = (step) => `(async () => {
  const lengths = [];
  for (let frame = 0, last = await new Promise(requestAnimationFrame); frame < 200; frame += 1) {
    ${step};
    const now = await new Promise(requestAnimationFrame);
    lengths.push(now - last);
    last = now;
  }
  return lengths;
})()`;

export async function webConsole(bench) {
  crowded ??= crowdedStore(bench);
  const sexton = spawnSexton(bench.home, ['console', '--store', await crowded, '--listen', '127.0.0.1:0'], {
    nodeArgs: bench.nodeArgs,
  });
  const browser = await launchChromium();
  try {
    const page = await browser.newPage({
      baseURL: await consoleOf(sexton),
      viewport: { width: 1440, height: 900 },
    });
    page.setDefaultTimeout(600_000);
    const see = (text) => page.getByText(text).first().waitFor();
    const opening = (path, text) => secondsOf(() => page.goto(path).then(() => see(text)));
    const p95 = async (step) => quantile(await page.evaluate(framesWhile(step)), 0.95);

    const first = await opening('/deletions', 'A cascade of');
    const whole = first + (await secondsOf(() => see('alone-')));
    const table = page.getByRole('region', { name: 'Deletions' });
    while (await page.getByText('so far. ').count()) {
      await table.evaluate((element) => element.scrollTo(0, element.scrollHeight));
      await page.waitForTimeout(50);
    }
    await see(`${bench.sized(DELETIONS).toLocaleString('en-US')} objects.`);
    const scrolling = await p95("document.querySelector('.long-table').scrollTop -= 100");
    const travel = await opening('/time-travel/hub', '× ConfigMap');
    const stepping = await p95('document.querySelector(\'[aria-label="The next record"]\').click()');
    return [
      { work: 'The console on 100,000 deletions: the first rows', unit: 's', sexton: first },
      { work: 'All of a cascade of 5,000, in one row', unit: 's', sexton: whole },
      { work: 'A frame while scrolling, with all 100,000 read (p95)', unit: 'ms', sexton: scrolling },
      { work: 'Time travel with 5,000 dependents: the picture', unit: 's', sexton: travel },
      { work: 'A frame while stepping (p95)', unit: 'ms', sexton: stepping },
    ];
  } finally {
    await Promise.all([browser.close(), sexton.stop()]);
  }
}
