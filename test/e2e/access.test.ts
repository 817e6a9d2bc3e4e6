import { X509Certificate } from 'node:crypto';
import { once } from 'node:events';
import { chmodSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { connect } from 'node:tls';
import { freePort, kubeconfigFor } from '@sexton/sandbox';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { selfSigned } from '../support/certificate.ts';
import { startForwardProxy } from '../support/forward-proxies.ts';
import { newScene, temporaryFolder, useServers } from '../support/scene.ts';
import { newPlane } from '../support/servers.ts';
import { runSexton } from '../support/sexton.ts';
import { IS_FULL } from '../support/size.ts';

const certificates = mkdtempSync(join(tmpdir(), 'sexton-test-'));
const { certFile, keyFile } = selfSigned(
  certificates,
  '/O=system:masters/CN=by-certificate',
  'extendedKeyUsage=clientAuth',
);
afterAll(() => rmSync(certificates, { recursive: true }));
const servers = useServers(() => [`--client-ca-file=${certFile}`]);
const READ_ALL = [{ apiGroups: ['*'], resources: ['*'], verbs: ['get', 'list', 'watch'] }];

function direct(scene, user, cluster = {}) {
  const { url, caFile } = servers.plane;
  return scene.write(
    'direct',
    kubeconfigFor(
      { server: url, 'certificate-authority-data': readFileSync(caFile, 'base64'), ...cluster },
      user,
    ),
  );
}

async function expectRecording(scene, name) {
  await scene.until(await scene.trigger(name), { state: 'alive' });
}

async function expectOneMessage(sexton, code, message) {
  const result = await sexton.exited;
  expect(result).toMatchObject({ code, stdout: '', stderr: expect.stringMatching(message) });
  expect(result.stderr).toMatch(/^sexton: [^\n]+\n$/);
  expect(result.stderr).not.toContain('hunter2');
}

test.each([
  ['a token', () => ({ token: servers.plane.token })],
  ['a client certificate', () => ({ 'client-certificate': certFile, 'client-key': keyFile })],
])('it signs in over TLS with %s', async (_, user) => {
  const scene = await newScene(servers);
  await scene.start({ kubeconfig: direct(scene, user()) });
  await expectRecording(scene, 'seen');
});

test.runIf(IS_FULL).each(['a token file', 'an exec plugin'])(
  'it follows %s to a new token when the old one is revoked',
  async (source) => {
    const scene = await newScene(servers);
    const [first, second] = [
      await scene.kube.account(scene.owners, 'first', READ_ALL),
      await scene.kube.account(scene.owners, 'second', READ_ALL),
    ];
    const tokenFile = scene.write('token', `${first.token}\n`);
    const credential = `{"kind":"ExecCredential","status":{"expirationTimestamp":"2999-01-01T00:00:00Z","token":"'$(cat ${tokenFile})'"}}`;
    chmodSync(
      scene.write('plugin', `#!/bin/sh\n[ -n "$KUBERNETES_EXEC_INFO" ] && echo '${credential}'\n`),
      0o700,
    );
    const user =
      source === 'a token file'
        ? { tokenFile: 'token' }
        : { exec: { apiVersion: 'client.authentication.k8s.io/v1', command: './plugin' } };
    await scene.start({
      kubeconfig: scene.write('rotating', kubeconfigFor({ server: scene.proxy.url }, user)),
    });

    scene.write('token', `${second.token}\n`);
    await scene.kube.remove(first.account);
    // The API server remembers a good token for some seconds.
    const tokensUsed = () => {
      scene.proxy.cutWatches();
      return scene.proxy
        .seen(/watch=true/)
        .some(({ headers }) => headers.authorization === `Bearer ${second.token}`);
    };
    await expect.poll(tokensUsed, { interval: 6000 }).toBe(true);
    await expectRecording(scene, 'after-rotation');
  },
);

/** Only the proxies know this name. */
const HIDDEN = { server: 'https://cluster.invalid:6443', 'tls-server-name': 'kubernetes' };
const portOfPlane = () => Number(new URL(servers.plane.url).port);

test.each(IS_FULL ? ['http', 'https', 'socks5'] : ['https'])(
  'it works through a proxy-url of %s, with a client certificate',
  async (scheme) => {
    const scene = await newScene(servers);
    const own = selfSigned(temporaryFolder());
    const proxy = await startForwardProxy(scheme, portOfPlane(), own);
    const authorities = btoa(readFileSync(servers.plane.caFile, 'utf8') + own.cert);
    const through = (url, cluster = { 'certificate-authority-data': authorities }) =>
      direct(
        scene,
        { 'client-certificate': certFile, 'client-key': keyFile },
        { ...HIDDEN, ...cluster, 'proxy-url': url },
      );

    const refused = scene.spawn({ kubeconfig: through(proxy.urlWith('hunter2')) });
    await expectOneMessage(refused, 1, /the proxy \w+:\/\/127.0.0.1:\d+ failed: .*(407|Authentication)/);
    const distrustful = scene.spawn({
      kubeconfig: through(proxy.url, { 'certificate-authority-data': btoa(own.cert) }),
    });
    await expectOneMessage(distrustful, 1, /self.signed certificate/);

    await scene.start({ kubeconfig: through(proxy.url) });
    const trigger = await scene.trigger();
    const downstream = await scene.downstream('child', trigger);
    await scene.until(downstream, { state: 'alive' });
    proxy.cut();
    await scene.kube.remove(trigger);
    await scene.until(downstream, { state: 'deleted' });
    expect(new Set(proxy.asked)).toEqual(new Set(['cluster.invalid:6443']));
  },
);

test('a command uses HTTPS_PROXY', async () => {
  const scene = await newScene(servers);
  const proxy = await startForwardProxy('http', portOfPlane());
  const args = [
    'validate',
    scene.write('rule.json', scene.rule()),
    '--kubeconfig',
    direct(scene, { token: servers.plane.token }, HIDDEN),
  ];
  const result = await runSexton(scene.home, args, {
    env: { HTTPS_PROXY: proxy.url, NO_PROXY: '.other.invalid' },
  });
  expect([result.code, result.stderr, proxy.asked[0]]).toEqual([0, '', 'cluster.invalid:6443']);
});

test('--server is reached through HTTPS_PROXY', async () => {
  const scene = await newScene(servers);
  const own = selfSigned(temporaryFolder(), '/CN=sexton', 'subjectAltName=DNS:sexton.invalid');
  const sexton = scene.spawn({ 'tls-cert': own.certFile, 'tls-key': own.keyFile, auth: 'kubernetes' });
  const proxy = await startForwardProxy('socks5', Number(new URL((await sexton.started()).listen).port));
  const env = { HTTPS_PROXY: proxy.url, NODE_EXTRA_CA_CERTS: own.certFile };
  const { token } = await scene.kube.account(scene.owners, 'reader', READ_ALL);
  const result = await runSexton(
    scene.home,
    ['deletions', '--server', 'https://sexton.invalid', '--token', token],
    { env },
  );
  expect([result.code, result.stderr, proxy.asked[0]]).toEqual([0, '', 'sexton.invalid:443']);
});

test('a renewed certificate is served with no restart, and one that is half written is not', async () => {
  const scene = await newScene(servers);
  const [first, second] = [
    selfSigned(temporaryFolder(), '/CN=first'),
    selfSigned(temporaryFolder(), '/CN=second'),
  ];
  const sexton = scene.spawn({
    'tls-cert': scene.write('crt', first.cert),
    'tls-key': scene.write('key', first.key),
  });
  const { port } = new URL((await sexton.started()).listen);
  const served = async () => {
    const socket = connect({ host: '127.0.0.1', port, ca: [first.cert, second.cert] });
    await once(socket, 'secureConnect');
    const { subject } = new X509Certificate(socket.getPeerCertificate().raw);
    socket.destroy();
    return subject;
  };
  for (const [file, content, subject] of [
    ['crt', '', 'CN=first'],
    ['crt', second.cert, 'CN=first'],
    ['key', second.key, 'CN=second'],
  ]) {
    scene.write(file, content);
    expect(await served()).toBe(subject);
  }
});

test.runIf(IS_FULL)('a cluster that cannot be used gets one clear message', async () => {
  const scene = await newScene(servers);
  const token = 'hunter2';
  const attempt = (user, cluster?) => scene.spawn({ kubeconfig: direct(scene, user, cluster) });
  await expectOneMessage(
    attempt({ token }, { server: `https://admin:hunter2@127.0.0.1:${await freePort()}` }),
    1,
    /Cannot reach the cluster at https:\/\/127.*ECONNREFUSED/,
  );
  await expectOneMessage(attempt({ token }), 1, /Cannot sign in to the cluster/);
  await expectOneMessage(
    attempt({ token }, { 'certificate-authority-data': readFileSync(certFile, 'base64') }),
    1,
    /certificate/,
  );
  await expectOneMessage(
    attempt({ exec: { command: 'echo', args: ['hunter2'] } }),
    1,
    /did not print an ExecCredential/,
  );
  await expectOneMessage(attempt({ exec: { command: 'no-such-plugin' } }), 1, /no-such-plugin failed/);
  await expectOneMessage(
    scene.spawn({ watch: 'deploymnet' }),
    2,
    /Unknown kind "deploymnet". Did you mean "Deployment.apps"/,
  );
});

test.runIf(IS_FULL)('a PostgreSQL or Redis that cannot be used gets one clear message', async () => {
  const scene = await newScene(servers);
  const port = await freePort();
  const wrongPassword = (url) => url.replace(/:[0-9a-f]+@/, ':hunter2@');
  await expectOneMessage(
    scene.spawn({ store: `postgres://u:hunter2@127.0.0.1:${port}/db` }),
    1,
    /Cannot reach PostgreSQL at 127.0.0.1:\d+\/db/,
  );
  await expectOneMessage(
    scene.spawn({ store: wrongPassword(scene.store) }),
    1,
    /password authentication failed/,
  );
  await expectOneMessage(
    scene.spawn({ store: 'postgres://u:hunter2/x@127.0.0.1/db' }),
    2,
    /URL is not valid/,
  );
  await expectOneMessage(
    scene.spawn({ redis: `redis://:hunter2@127.0.0.1:${port}` }),
    1,
    /Redis at 127.0.0.1:\d+.*ECONNREFUSED/,
  );
  await expectOneMessage(scene.spawn({ redis: wrongPassword(servers.valkey.url) }), 1, /WRONGPASS/);
  await expectOneMessage(scene.spawn({ listen: new URL(scene.proxy.url).host }), 1, /Cannot listen/);
});

test('a store of a newer schema is refused, and left as it is', async () => {
  const scene = await newScene(servers);
  await (await scene.start()).stop();
  const head = await scene.sql('select * from log_head');
  await scene.sql("insert into sexton_migrations values ('9999-future', 'later')");

  await expectOneMessage(scene.spawn(), 1, /A newer Sexton has upgraded/);
  await expectOneMessage({ exited: scene.cli('status') }, 1, /A newer Sexton has upgraded/);
  expect(await scene.sql('select * from log_head')).toEqual(head);
  await scene.sql("delete from sexton_migrations where name = '9999-future'");
});

test('another cluster is refused: at the start, in every role, and when it takes the place of the first', async () => {
  const scene = await newScene(servers);
  const sexton = await scene.start();
  const other = await newPlane();
  onTestFinished(() => other.stop());
  for (const roles of ['watcher', 'worker']) {
    const intruder = scene.spawn({
      kubeconfig: other.kubeconfig,
      roles,
      rules: [],
      watch: null,
      'skip-lists': null,
    });
    await expectOneMessage(intruder, 1, /This store belongs to another cluster/);
  }

  scene.proxy.on(/./, ({ forward }) => forward({ headers: { authorization: `Bearer ${other.token}` } }));
  scene.proxy.switchTo(other);
  expect(await sexton.exited).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('This store belongs to another cluster'),
  });
  expect(await scene.sql("select type from records where type in ('gone', 'epoch-started')")).toEqual([]);
});
