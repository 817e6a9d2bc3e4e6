import type { Notification, Receiver } from '@sexton/engine';
import { clip, describeObject } from '@sexton/model';
import { toRef } from '@sexton/queries';
import type { Webhook } from 'standardwebhooks';
import type { Post } from './post.ts';

/** Slack refuses a section of over 3,000 characters, and escaping can make a text five times as long. */
const MAX_SECTION_LENGTH = 2900;

/** As the Standard Webhooks specification has it. Each try is signed afresh, as the signature covers its time. */
export function webhookReceiver(post: Post, signer: Webhook): Receiver {
  return {
    name: 'webhook',
    send({ id, at, cluster, message: { type, objects, ...rest } }, signal) {
      const data = {
        cluster,
        ...rest,
        objects: objects.map((each) => ({ ...toRef(each), expiresAt: each.expiresAt })),
      };
      const [body, now] = [JSON.stringify({ type, timestamp: at, data }), new Date()];
      const headers = {
        'webhook-id': id,
        'webhook-timestamp': String(Math.floor(now.getTime() / 1000)),
        'webhook-signature': signer.sign(id, now, body),
      };
      return post(body, headers, signal);
    },
  };
}

export function slackReceiver(post: Post): Receiver {
  return {
    name: 'slack',
    send: (notification, signal) => post(JSON.stringify(toSlack(notification)), {}, signal),
  };
}

/** Every text is sent as plain text, with its three special characters escaped. So no name can ping, link or format. */
function toSlack({ cluster, message: { summary, count, objects, next } }: Notification): object {
  const plain = (text: string): { type: string; text: string; emoji: boolean } => ({
    type: 'plain_text',
    text: clip(
      text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;'),
      MAX_SECTION_LENGTH,
    ),
    emoji: false,
  });
  const names = objects.map(
    (each) => `• ${describeObject(each)}${each.expiresAt ? `, at ${each.expiresAt}` : ''}`,
  );
  if (objects.length > 0 && count > objects.length) names.push(`and ${count - objects.length} more`);
  const sections = [summary, names.join('\n'), next ? `Next: ${next}` : ''].filter(Boolean);
  return {
    text: plain(summary).text,
    mrkdwn: false,
    parse: 'none',
    unfurl_links: false,
    blocks: [
      ...sections.map((text) => ({ type: 'section', text: plain(text) })),
      { type: 'context', elements: [plain(`Sexton, on ${cluster}`)] },
    ],
  };
}
