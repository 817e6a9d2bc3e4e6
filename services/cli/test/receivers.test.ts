import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Webhook } from 'standardwebhooks';
import { expect, test } from 'vitest';
import { SIGNING_SECRET, startReceiver } from '../../../test/support/receiver.ts';
import { temporaryFolder } from '../../../test/support/scene.ts';
import { readNotifySettings } from '../src/settings/notify-settings.ts';

const name = '<!channel> <https://example.com|here> & *bold*';
const message = {
  type: 'held',
  summary: `By ${name}`,
  rule: 'r',
  count: 3,
  objects: [{ kind: 'Role.rbac.authorization.k8s.io', namespace: 'n', name, uid: 'u' }],
  next: 'sexton approve --rule r',
};
const send = ({ receivers: [receiver] }) =>
  receiver.send(
    { id: 'msg_1', at: '2030-01-01T00:00:00.000Z', cluster: 'c', message },
    new AbortController().signal,
  );

function fileWith(text) {
  const file = join(temporaryFolder(), 'secret');
  writeFileSync(file, text);
  return file;
}

test("a webhook's message is one that the specification's library accepts", async () => {
  const { url, posts } = await startReceiver();
  expect(
    await send(
      readNotifySettings({ notifyWebhook: url, notifySecretFile: fileWith(`\uFEFF${SIGNING_SECRET}\r\n`) }),
    ),
  ).toBeNull();
  const [{ body, headers }] = posts;
  expect(new Webhook(SIGNING_SECRET).verify(body, headers)).toMatchObject({
    type: 'held',
    data: { count: 3, objects: [{ kind: 'Role', name }] },
  });
  expect(headers['webhook-id']).toBe('msg_1');
});

test('in Slack a name is only text', async () => {
  const { url, posts } = await startReceiver();
  await send(readNotifySettings({ notifySlack: url }));
  const [{ body }] = posts;
  expect(body).not.toMatch(/[<>]|"mrkdwn"[,}]/);
  expect(JSON.parse(body)).toMatchObject({ mrkdwn: false, parse: 'none' });
  expect(body).toContain('&lt;!channel&gt; &lt;https://example.com|here&gt; &amp; *bold*\\nand 2 more');
});

test('no failure has the URL in it, and no redirect is followed', async () => {
  const { url, posts, answers, close } = await startReceiver();
  const settings = readNotifySettings({ notifySlack: `${url}/canary` });
  answers.push([429, { 'Retry-After': '7' }], [307, { Location: `${url}/elsewhere` }]);
  const failures = [await send(settings), await send(settings)];
  close();
  failures.push(await send(settings));
  expect(failures).toMatchObject([
    { retryAfterMs: 7000 },
    { message: 'It answered 307.' },
    { message: 'It cannot be reached (ECONNREFUSED).' },
  ]);
  expect(posts).toHaveLength(2);
});

test.each([
  [() => ({ notifySlack: 'hooks.example.com/canary' }), '--notify-slack takes an https or http URL.'],
  [() => ({ notifyWebhook: 'http://127.0.0.1:1/canary' }), 'Give both'],
  [
    () => ({ notifyWebhook: 'http://127.0.0.1:1', notifySecretFile: fileWith('canary') }),
    'must hold 24 or more bytes',
  ],
  [() => ({ notifyDeletions: true }), 'nobody to tell'],
])('wrong flags are refused, and not quoted: %#', (flags, expected) => {
  expect(() => readNotifySettings(flags())).toThrow(expected);
  expect(() => readNotifySettings(flags())).not.toThrow('canary');
});
