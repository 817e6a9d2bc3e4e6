import { join } from 'node:path';
import axe from 'axe-core';
import { beforeAll, expect, onTestFinished } from 'vitest';
import { launchChromium } from './chromium.ts';

const PATIENCE_MS = 90_000;

/** One Chromium for the tests of a file. Gives the way to open a tab in it. */
export function useBrowser() {
  let browser: Awaited<ReturnType<typeof launchChromium>>;
  beforeAll(async () => {
    browser = await launchChromium();
    return () => browser.close();
  });

  /** The test fails on any error in the console, and any request to another origin. `expected` names failed requests that it is about. */
  return async (origin: string, { expected = /^$/, ...options } = {}) => {
    const context = await browser.newContext({
      baseURL: origin,
      timezoneId: 'Asia/Kolkata',
      viewport: { width: 1280, height: 900 },
      ...options,
    });
    context.setDefaultTimeout(PATIENCE_MS);
    const page = await context.newPage();
    const complaints = [];
    page.on('pageerror', (error) => complaints.push(error.message));
    page.on('console', (message) => {
      if (['error', 'warning'].includes(message.type()) && !expected.test(message.text()))
        complaints.push(message.text());
    });
    page.on('request', (request) => request.url().startsWith(`${origin}/`) || complaints.push(request.url()));
    onTestFinished(async ({ task }) => {
      if (task.result?.state === 'fail') console.log(await page.locator('body').innerText());
      await context.close();
      expect(complaints).toEqual([]);
    });

    return {
      page,
      button: (name) => page.getByRole('button', { name, exact: typeof name === 'string' }),
      link: (name) => page.getByRole('link', { name, exact: typeof name === 'string' }),
      /** Waits until some text shows. */
      see: (text) => page.getByText(text).first().waitFor(),
      /** Presses Tab until an element has the focus, and then a key. No test uses the mouse where this will do. */
      async press(locator, key = 'Enter') {
        await locator.waitFor();
        for (
          let presses = 0;
          !(await locator.evaluate((element) => element.matches(':focus')));
          presses += 1
        ) {
          expect(presses, `Tab never reaches ${locator}`).toBeLessThan(150);
          await page.keyboard.press('Tab');
        }
        await page.keyboard.press(key);
      },
      /** Replaces all that is in the rule editor. */
      async rewrite(text) {
        await page.getByRole('textbox').press('Control+a');
        await (text ? page.keyboard.insertText(text) : page.keyboard.press('Delete'));
      },
      async expectAccessible() {
        await page.locator('.loading').first().waitFor({ state: 'detached' });
        if (process.env.SEXTON_SCREENSHOTS)
          await page.screenshot({
            path: join(process.env.SEXTON_SCREENSHOTS, `${Date.now()}.png`),
            fullPage: true,
          });
        await page.evaluate(axe.source);
        const { violations } = await page.evaluate(() =>
          window.axe.run({ resultTypes: ['violations'], preload: false }),
        );
        const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
        expect(
          serious.flatMap(({ id, nodes }) =>
            nodes.map(({ html, failureSummary }) => `${id}: ${html} ${failureSummary}`),
          ),
          page.url(),
        ).toEqual([]);
        expect(
          await page.evaluate(() => document.documentElement.scrollWidth - innerWidth),
          `${page.url()} is too wide`,
        ).toBeLessThanOrEqual(0);
      },
    };
  };
}
