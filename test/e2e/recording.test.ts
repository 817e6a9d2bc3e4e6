import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseJson } from '@sexton/model';
import { Redis } from 'ioredis';
import { expect, test, vi } from 'vitest';
import { statusBody } from '../support/fault-proxy.ts';
import { crdFor, inParallel, linkTo } from '../support/kube.ts';
import { DELETED, newScene, useServers } from '../support/scene.ts';
import { runSexton, spawnSexton } from '../support/sexton.ts';
import { IS_FULL } from '../support/size.ts';

const servers = useServers();
const KNOWN = { state: 'alive' };

test('with no flags it records every kind, custom ones too, with read access alone and no write', async () => {
  const scene = await newScene(servers);
  const { kube, namespace } = scene;
  await kube.apply(crdFor('all.example.com'));
  const spec = {
    nul: 'a\u0000b',
    big: 9007199254740993n,
    negative: -9223372036854775807n,
    text: '😀\uffff0000',
  };
  const widget = await vi.waitFor(
    () =>
      kube.apply({
        apiVersion: 'all.example.com/v1',
        kind: 'Widget',
        metadata: { namespace, name: 'w' },
        spec,
      }),
    30_000,
  );
  const { token } = await kube.account(scene.owners, 'reader', [
    { apiGroups: ['*'], resources: ['*'], verbs: ['get', 'list', 'watch'] },
  ]);
  await scene.start({ token, rules: [], watch: null });
  const ownerReferences = [
    { apiVersion: widget.apiVersion, kind: 'Widget', name: 'w', uid: widget.metadata.uid, controller: true },
  ];
  const dependent = await kube.create('ConfigMap', { namespace, name: 'dependent', ownerReferences });
  await scene.until(dependent, KNOWN);

  const kinds = (await scene.ask('status')).kinds.map(({ kind }) => kind);
  expect(kinds).toEqual(expect.arrayContaining(['Widget', 'Pod', 'Secret', 'Deployment', 'ClusterRole']));
  expect(kinds).not.toEqual(expect.arrayContaining([expect.stringMatching(/^(Event|Lease)$/)]));
  const [{ body }] = await scene.sql('select body from bodies where uid = $1', [widget.metadata.uid]);
  expect(parseJson(body).spec).toEqual(spec);
  expect(
    await scene.sql('select uid, owner_kind from ownership where owner_uid = $1', [widget.metadata.uid]),
  ).toEqual([{ uid: dependent.metadata.uid, owner_kind: 'Widget.all.example.com' }]);

  await kube.remove(widget);
  await scene.until(widget, { state: 'observed', reason: 'watched' });
  expect((await scene.cli('why', 'wd/w', '-n', namespace, '-o', 'json')).json.uid).toBe(widget.metadata.uid);
  expect(scene.proxy.seen(/^(?!GET)/)).toEqual([]);
});

test("with --watch it takes those kinds, Namespaces, CRDs and the rules' kinds, and no more", async () => {
  const scene = await newScene(servers);
  await scene.start({ watch: 'deploy,Services' });
  const kinds = (await scene.ask('status')).kinds.map(({ kind }) => kind);
  expect(kinds.sort()).toEqual([
    'ConfigMap',
    'CustomResourceDefinition',
    'Deployment',
    'Namespace',
    'Service',
  ]);
});

test('a server without aggregated discovery gives the same kinds', async () => {
  const scene = await newScene(servers);
  const first = await scene.start();
  const discovered = () => scene.sql("select count(*)::int from records where type like 'kind-%'");
  const before = await discovered();
  await first.stop();
  scene.proxy.on(/^GET \/apis?$/, ({ forward }) => forward({ headers: { accept: 'application/json' } }));
  await scene.start();
  expect(scene.proxy.seen(/^GET \/apis\/apps\/v1$/)).not.toEqual([]);
  expect(await discovered()).toEqual(before);
});

test.runIf(IS_FULL)(
  'it lists in pages, and after a restart resumes from its cursor with no list and nothing missed',
  async () => {
    const scene = await newScene(servers);
    const { kube, namespace, proxy } = scene;
    const objects = await inParallel(1100, (index) =>
      kube.create('ConfigMap', { namespace, name: `c${index}` }),
    );
    const first = await scene.start();
    const lists = () => proxy.seen(/configmaps\?limit=500/).length;
    expect(lists()).toBe(3);
    await first.stop('SIGKILL');

    const brief = await kube.create('ConfigMap', { namespace, name: 'brief' });
    for (const object of [brief, objects[0]]) await kube.remove(object);
    await scene.start();
    for (const object of [brief, objects[0]])
      await scene.until(object, { state: 'observed', reason: 'watched' });
    expect(lists()).toBe(3);
    expect(
      await scene.sql(
        "select count(*)::int from records where type = 'observed' and data ->> 'namespace' = $1",
        [namespace],
      ),
    ).toEqual([{ count: 1101 }]);
    expect(await scene.sql("select count(*)::int from records where type = 'rule'")).toEqual([{ count: 1 }]);
  },
);

test('a bookmark moves the cursor and adds no record', async () => {
  const scene = await newScene(servers);
  await scene.start();
  const later = (await scene.kube.create('Secret', { namespace: scene.namespace, name: 'unwatched' }))
    .metadata.resourceVersion;
  const bookmark = { type: 'BOOKMARK', object: { metadata: { resourceVersion: later } } };
  scene.proxy.on(/serviceaccounts\?watch/, ({ respond }) => respond(200, `${JSON.stringify(bookmark)}\n`), 1);
  scene.proxy.cutWatches(/serviceaccounts/);

  await expect
    .poll(() =>
      scene.proxy.seen(
        new RegExp(`serviceaccounts\\?watch=true&allowWatchBookmarks=true&resourceVersion=${later}&`),
      ),
    )
    .not.toEqual([]);
  expect(await scene.sql("select from records where data ->> 'resourceVersion' = $1", [later])).toEqual([]);
});

test.each(['production', 'embedded'])(
  'on the %s set-up, a canary in a secret value appears nowhere',
  async (setUp) => {
    const scene = await newScene(servers, setUp);
    const { kube, namespace, proxy } = scene;
    const canary = 'canary-3f9a1c77e2';
    const encoded = Buffer.from(canary).toString('base64');
    const trigger = await scene.trigger();
    const secret = (name) => {
      const applied = JSON.stringify({ apiVersion: 'v1', kind: 'Secret', stringData: { b: canary } });
      const annotations = { ...linkTo(trigger), 'kubectl.kubernetes.io/last-applied-configuration': applied };
      return kube.create(
        'Secret',
        { namespace, name, annotations },
        { data: { a: encoded }, stringData: { b: canary } },
      );
    };
    const listed = await secret('listed');
    const redis = new Redis(servers.valkey.url);
    const monitor = await redis.monitor();
    let commands = '';
    monitor.on('monitor', (_time, args) => {
      commands += args;
    });

    const rules = [
      scene.rule({ match: { kinds: ['secret'], namespaces: [namespace] } }),
      scene.rule(
        { match: { kinds: ['cm'], namespaces: [namespace], condition: "object.data.greeting != ''" } },
        'peeking',
      ),
    ];
    const sexton = await scene.start({
      rules,
      watch: 'sa,pods',
      redact: 'cm:data.greeting',
      'log-level': 'debug',
    });
    const watched = await secret('watched');
    const containers = [
      {
        name: 'app',
        image: 'app',
        args: [`--db-password=${canary}`, '--token', canary],
        env: [
          { name: 'DB_PASSWORD', value: canary },
          { name: 'COLOUR', value: 'plainly-visible' },
        ],
      },
    ];
    const pod = await kube.create('Pod', { namespace, name: 'app' }, { spec: { containers } });
    const data = { greeting: canary, DB_PASSWORD: canary, 'app.yaml': `db:\n  password: ${canary}\n` };
    const named = await scene.downstream('named', trigger, {}, { data });
    // One secret is read again after a conflict, and a webhook quotes the other.
    proxy.on(
      /^DELETE .*listed/,
      ({ forward }) => kube.annotate(listed, { touched: 'yes' }).then(() => forward()),
      1,
    );
    proxy.on(
      /^DELETE .*watched/,
      ({ respond }) => respond(400, statusBody(400, '', `admission webhook denied {"b":"${canary}"}`)),
      1,
    );
    await kube.create(
      'Secret',
      { namespace, name: 'rotated', annotations: { previous: canary } },
      { stringData: { a: 'the-new-value' } },
    );
    await kube.remove(trigger);
    for (const object of [listed, watched]) await scene.until(object, DELETED);
    await scene.until(named, { state: 'held', reason: 'condition-redacted' });
    await scene.until(pod, KNOWN);

    const answers = JSON.stringify([
      await scene.why(listed),
      await scene.why(watched),
      await scene.ask('history', { object: named.metadata.uid }),
      await scene.ask('deletions'),
      await scene.metrics(),
    ]);
    const { stderr } = await sexton.stop();
    for (const connection of [monitor, redis]) connection.disconnect();
    const stored =
      setUp === 'production'
        ? JSON.stringify(await scene.sql('select *, body_of(records) from records'))
        : readdirSync(scene.store, { recursive: true, withFileTypes: true })
            .filter((entry) => entry.isFile())
            .map((entry) => readFileSync(join(entry.parentPath, entry.name), 'latin1'))
            .join('');
    expect(stored.includes('plainly-visible')).toBe(true);
    for (const [place, text] of Object.entries({ stored, answers, stderr, commands })) {
      expect(text.includes(canary) || text.includes(encoded), place).toBe(false);
    }
  },
);

test.runIf(IS_FULL)(
  'the default store is one folder for each context, which other commands reach while it is held',
  async () => {
    const { home, kube, namespace } = await newScene(servers);
    const env = { KUBECONFIG: servers.plane.kubeconfig, SEXTON_WATCH: 'cm', SEXTON_LISTEN: '127.0.0.1:0' };
    const sexton = spawnSexton(home, ['run'], { env });
    try {
      const { store } = await sexton.started();
      expect(store).toMatch(new RegExp(`^${home}/.local/state/sexton/sandbox-`));
      await kube.create('ConfigMap', { namespace, name: 'mine' });
      await expect
        .poll(async () => (await runSexton(home, ['why', 'cm/mine'], { env })).stdout)
        .toContain(`${namespace}/mine exists`);
      expect(await runSexton(home, ['run'], { env })).toMatchObject({
        code: 1,
        stderr: expect.stringContaining('Another "sexton run"'),
      });
    } finally {
      await sexton.stop();
    }
  },
);
