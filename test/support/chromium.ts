import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium } from 'playwright-core';

export async function findChromium(): Promise<string> {
  const found = (process.env.PATH ?? '')
    .split(delimiter)
    .flatMap((dir) => ['chromium', 'chromium-browser'].map((name) => join(dir, name)))
    .find(existsSync);
  if (found) return found;
  throw new Error('Cannot find chromium on PATH. On Debian: apt-get install chromium');
}

export async function launchChromium() {
  return chromium.launch({ executablePath: await findChromium(), args: ['--disable-gpu', '--disable-quic'] });
}
