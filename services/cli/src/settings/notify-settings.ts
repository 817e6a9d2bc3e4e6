import type { Receiver } from '@sexton/engine';
import { Problem, parseDuration } from '@sexton/model';
import type { NotifySettings } from '@sexton/planner';
import { Webhook } from 'standardwebhooks';
import type { RunFlags } from '../flags.ts';
import { readFlagFile } from '../input/read-flag-file.ts';
import { type Post, posterTo } from '../notify/post.ts';
import { slackReceiver, webhookReceiver } from '../notify/receivers.ts';

/** The specification asks for at least 24 bytes. */
const SECRET = /^(whsec_)?[A-Za-z0-9+/]{32,}={0,2}$/;

/** No error here quotes a URL or the secret. */
export function readNotifySettings(flags: RunFlags): NotifySettings {
  const { notifyWebhook, notifySecretFile, notifySlack, notifyDeletions = false, notifyExpiring } = flags;
  if ((notifyWebhook === undefined) !== (notifySecretFile === undefined))
    throw new Problem(
      'input',
      'Give both --notify-webhook and --notify-secret-file, with which each message is signed.',
    );
  const receivers: Receiver[] = [];
  if (notifyWebhook !== undefined)
    receivers.push(
      webhookReceiver(poster('--notify-webhook', notifyWebhook), signerIn(notifySecretFile ?? '')),
    );
  if (notifySlack !== undefined) receivers.push(slackReceiver(poster('--notify-slack', notifySlack)));
  if (receivers.length === 0 && (notifyDeletions || notifyExpiring !== undefined))
    throw new Problem('input', 'There is nobody to tell. Give --notify-webhook or --notify-slack too.');
  const expiryNoticeMs = notifyExpiring === undefined ? undefined : (parseDuration(notifyExpiring) ?? 0);
  if (expiryNoticeMs === 0)
    throw new Problem('input', '--notify-expiring takes a duration with a unit, such as 24h.');
  return { receivers, tellsOfDeletions: notifyDeletions, expiryNoticeMs };
}

function poster(flag: string, text: string): Post {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url?.protocol === 'https:' || url?.protocol === 'http:') return posterTo(url);
  throw new Problem('input', `${flag} takes an https or http URL.`);
}

function signerIn(file: string): Webhook {
  const secret = readFlagFile('--notify-secret-file', file).replace(/\s/g, '');
  if (SECRET.test(secret) && secret.replace('whsec_', '').length % 4 === 0) return new Webhook(secret);
  throw new Problem(
    'input',
    '--notify-secret-file must hold 24 or more bytes in base64. To make some: echo "whsec_$(openssl rand -base64 32)"',
  );
}
