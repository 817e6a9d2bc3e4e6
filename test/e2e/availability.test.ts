import { Redis } from 'ioredis';
import { expect, test } from 'vitest';
import { barrier } from '../support/fault-proxy.ts';
import { inParallel } from '../support/kube.ts';
import { ALIVE, DELETED, newScene, useServers } from '../support/scene.ts';
import { query } from '../support/servers.ts';
import { IS_FULL } from '../support/size.ts';

const servers = useServers();
/** As many as one worker has in hand at once. */
const IN_FLIGHT = 256;
/** The worker has taken one more job, of up to 128 decisions. */
const WAVE = IN_FLIGHT + 128 + 20;

/** A wave of deletions, stopped with the first requests in flight and the other jobs waiting. */
async function midWave(options?) {
  const scene = await newScene(servers);
  const sexton = await scene.start(options);
  const trigger = await scene.trigger();
  await inParallel(WAVE, (index) => scene.downstream(`d${index}`, trigger));
  const gate = barrier();
  const held = scene.proxy.on(/^DELETE/, ({ forward }) => gate.opened.then(() => forward()));
  await scene.kube.remove(trigger);
  await expect.poll(() => held.hits).toBe(IN_FLIGHT);
  const inState = async (state) =>
    (await scene.ask('deletions', { namespace: scene.namespace, state })).items?.length;
  await expect.poll(() => inState('pending')).toBe(WAVE);
  const expectFinished = async () => {
    await expect.poll(() => inState('deleted,presumed-deleted')).toBe(WAVE);
    expect((await scene.kube.send('GET', `/api/v1/namespaces/${scene.namespace}/configmaps`)).items).toEqual(
      [],
    );
    await scene.untilHealthy();
  };
  return { scene, sexton, gate, expectFinished };
}

test.runIf(IS_FULL)('nothing owed is lost when Redis is flushed mid-wave', async () => {
  const { gate, expectFinished } = await midWave();
  const redis = new Redis(servers.valkey.url);
  await redis.flushall();
  redis.disconnect();
  gate.open();
  await expectFinished();
});

test.runIf(IS_FULL)(
  'nothing owed is lost when Redis is away for a while, and a stop does not wait for it',
  async () => {
    const { sexton, gate, expectFinished } = await midWave();
    await servers.valkey.stop();
    gate.open();
    await expect.poll(() => sexton.output.stderr).toContain('Cannot enqueue work');
    await servers.valkey.start();
    await expectFinished();

    await servers.valkey.stop();
    const { code, stderr } = await sexton.stop();
    await servers.valkey.start();
    expect(code).toBe(0);
    expect(stderr).not.toContain('work unfinished');
  },
);

test('no attempt starts while PostgreSQL is away, and nothing owed is lost', async () => {
  const { scene, sexton, gate, expectFinished } = await midWave();
  await servers.postgres.stop();
  gate.open();
  await expect.poll(() => sexton.output.stderr).toContain('The watcher keeps trying');
  expect([
    (await fetch(`${sexton.url}/healthz`)).status,
    (await fetch(`${sexton.url}/readyz`)).status,
  ]).toEqual([200, 503]);
  expect(await scene.metrics()).toContain('sexton_store_up 0');
  expect(scene.deletes()).toHaveLength(IN_FLIGHT);

  await servers.postgres.start();
  await expectFinished();
});

const FULL_DISK = `
  create function no_space() returns trigger language plpgsql as $$
  begin raise disk_full using message = 'could not extend file: No space left on device'; end $$;
  create trigger no_space before insert on records for each statement execute function no_space()`;

async function setReadOnly(setting) {
  await query(servers.postgres.url, `alter system set default_transaction_read_only = ${setting}`);
  await query(servers.postgres.url, 'select pg_reload_conf()');
}

const UNWRITABLE = [
  ['read-only', /read-only/, () => setReadOnly('on'), () => setReadOnly('off')],
  [
    'out of space',
    /No space left/,
    (scene) => scene.sql(FULL_DISK),
    (scene) => scene.sql('drop trigger no_space on records'),
  ],
];

test.each(IS_FULL ? UNWRITABLE : UNWRITABLE.slice(0, 1))(
  'a database that is %s stops all writes to the cluster, is reported, and heals',
  async (_, cause, impose, lift) => {
    const scene = await newScene(servers);
    await scene.start();
    const refusal = scene.proxy.on(/^DELETE/, ({ respond }) =>
      respond(503, 'Not now', { 'Retry-After': '4' }),
    );
    const trigger = await scene.trigger();
    const downstream = await scene.downstream('routes', trigger);
    await scene.kube.remove(trigger);
    await scene.until(downstream, { state: 'failing' });

    await impose(scene);
    try {
      const unrecorded = await scene.trigger('unrecorded');
      const reported = {
        code: 'store-unwritable',
        message: expect.stringMatching(cause),
        next: expect.any(String),
      };
      await expect.poll(async () => (await scene.ask('status')).problems).toContainEqual(reported);
      refusal.lift();
      // By then the retry has been due for a second, with nothing but the store in its way.
      await expect.poll(async () => (await scene.ask('status')).work.oldestAgeSeconds).toBeGreaterThan(1);
      expect((await scene.cli('status')).code).toBe(1);
      expect(await scene.kube.exists(downstream)).toBe(true);
      await lift(scene);
      await scene.until(unrecorded, { state: 'alive' });
    } finally {
      await setReadOnly('off');
    }
    await scene.until(downstream, DELETED);
    await scene.untilHealthy();
  },
);

test.each(IS_FULL ? ['SIGKILL', 'SIGSTOP'] : ['SIGSTOP'])(
  'a standby takes over from a leader that gets %s, which then appends nothing',
  async (signal) => {
    const scene = await newScene(servers);
    const roles = 'watcher,planner';
    await scene.launch({ roles: 'api,worker' });
    const leader = await scene.start({ roles });
    const standby = await scene.launch({ roles });
    await expect.poll(() => standby.logs().filter(({ msg }) => msg.startsWith('Standing by')).length).toBe(2);
    const trigger = await scene.trigger();
    const downstream = await scene.downstream('routes', trigger);
    await scene.until(downstream, ALIVE);

    leader.signal(signal);
    await scene.kube.remove(trigger);
    await scene.until(downstream, DELETED);
    expect((await scene.ask('status')).leaders).toMatchObject([
      { process: standby.name },
      { process: standby.name },
    ]);
    const [{ position: takeover }] = await scene.sql(
      "select min(position) as position from records where type = 'leader-elected' and process = $1",
      [standby.name],
    );

    if (signal === 'SIGSTOP') {
      leader.signal('SIGCONT');
      await expect
        .poll(() => leader.logs().filter(({ msg }) => msg.startsWith('Standing by')).length)
        .toBe(2);
    }
    await scene.until(await scene.trigger('later'), { state: 'alive' });
    expect(
      await scene.sql('select type from records where process = $1 and position > $2', [
        leader.name,
        takeover,
      ]),
    ).toEqual([]);
  },
);

test.runIf(IS_FULL)('an idle pipeline with work waiting is unhealthy', async () => {
  const scene = await newScene(servers);
  await scene.start({ roles: 'watcher,planner,api' });
  const trigger = await scene.trigger();
  const downstream = await scene.downstream('routes', trigger);
  await scene.kube.remove(trigger);

  await expect.poll(scene.problems).toEqual(['work-stalled']);
  expect(await scene.metrics()).toMatch(/^sexton_work_waiting 1$/m);
  await scene.launch({ roles: 'worker' });
  await scene.until(downstream, DELETED);
  await scene.untilHealthy();
});
