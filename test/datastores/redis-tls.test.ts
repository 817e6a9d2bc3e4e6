import { randomUUID } from 'node:crypto';
import { copyFileSync } from 'node:fs';
import { join } from 'node:path';
import { openBullQueue } from '@sexton/queue';
import { Redis } from 'ioredis';
import { expect, onTestFinished, test } from 'vitest';
import { reloadingCaFile } from '../../services/cli/src/input/read-flag-file.ts';
import { selfSigned } from '../support/certificate.ts';
import { startValkey } from '../support/datastore-servers.ts';
import { programsOf } from '../support/programs.ts';
import { temporaryFolder } from '../support/scene.ts';

test('the queue trusts a renewed authority with no restart', async () => {
  const [first, second] = [selfSigned(temporaryFolder()), selfSigned(temporaryFolder())];
  const valkey = await startValkey(await programsOf('valkey'), first);
  onTestFinished(() => valkey.destroy());
  const admin = new Redis(valkey.url, { tls: { ca: first.cert } });
  onTestFinished(() => admin.disconnect());

  const file = join(temporaryFolder(), 'ca.crt');
  copyFileSync(first.certFile, file);
  const ca = reloadingCaFile('--redis-ca', file);
  const warnings = [];
  const logger = { warn: (_, text) => warnings.push(text) };
  const queue = await openBullQueue({ url: valkey.url, ca, storeId: randomUUID(), logger });
  onTestFinished(() => queue.close());
  const handled = new Set();
  const consumer = queue.consume(1, async (decision) => void handled.add(decision));
  onTestFinished(() => consumer.stop());
  const isHandled = async (decision) => {
    await queue.enqueue([decision]).catch(() => {});
    return handled.has(decision);
  };
  await expect.poll(() => isHandled(1)).toBe(true);

  await admin.config('SET', 'tls-cert-file', second.certFile, 'tls-key-file', second.keyFile);
  await admin.client('KILL', 'TYPE', 'normal');
  await expect.poll(() => warnings.join()).toContain('certificate');
  copyFileSync(second.certFile, file);
  await expect.poll(() => isHandled(2)).toBe(true);
});
