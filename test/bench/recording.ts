import assert from 'node:assert/strict';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { canonicalJson } from '@sexton/model';
import { statOf } from './core-seconds.ts';
import { startPodServer } from './pod-server.ts';
import { inTurn, peakMegabytes, secondsOf, secondsUntil, storeBytes, withRig } from './rig.ts';

const INGEST = { pods: 5000, events: 30_000, rowsPerInsert: 500 };
const SCALE = { large: 150_000, small: 15_000 };
const FOOTPRINT_PODS = 10_000;
const DISK = { pods: 200, updates: 100 };
const IDLE = { settleMs: 30_000, measureMs: 120_000 };

/** A rule that looks at every version of every Pod, and never deletes. */
export const POD_RULE = {
  match: { kinds: ['Pod'], selector: { matchLabels: { team: 'team-7' } } },
  when: { expired: { after: '9999d' } },
};

/** Runs `use` with a store, and a server of Pods for Sexton to record. */
export function withPods(bench, slots, lifeSpan, use) {
  return withRig(bench, async (rig) => {
    const server = await startPodServer(bench.plane, bench.home, slots, lifeSpan);
    const start = (...args) => rig.start('--kubeconfig', server.kubeconfig, '--watch', 'pods', ...args);
    const caughtUp = () =>
      secondsUntil(
        async () =>
          (await rig.value("resource_version::bigint - 999999 from cursors where kind = 'Pod'")) ===
          server.head,
      );
    return use({ ...rig, server, start, caughtUp }).finally(server.close);
  });
}

/** An event's object as Sexton keeps it, but for its order of keys. */
function bodyOf({ text }) {
  const pod = JSON.parse(text);
  for (const entry of pod.metadata.managedFields) delete entry.fieldsV1;
  return canonicalJson(pod);
}

export async function ingest(bench) {
  const [pods, events] = [bench.sized(INGEST.pods), bench.sized(INGEST.events)];
  const recorded = () =>
    withPods(bench, pods, undefined, async ({ server, start, caughtUp, count }) => {
      server.prepare(events);
      await start();
      await caughtUp();
      server.head += events;
      const seconds = await caughtUp();
      assert.equal(await count("records where type = 'observed' and data ->> 'kind' = 'Pod'"), pods + events);
      return events / seconds;
    });
  const inserted = () =>
    withPods(bench, pods, undefined, async ({ server, db, count }) => {
      const bodies = Array.from({ length: events }, (_, each) => bodyOf(server.eventAt(pods + each)));
      await db.query('create table bare (position bigserial primary key, body text)');
      const seconds = await secondsOf(async () => {
        while (bodies.length > 0) {
          const batch = bodies.splice(0, INGEST.rowsPerInsert);
          await db.query(
            `insert into bare (body) values ${batch.map((_, index) => `($${index + 1})`)}`,
            batch,
          );
        }
      });
      assert.equal(await count('bare'), events);
      return events / seconds;
    });
  const [sexton, baseline] = await inTurn(bench.run, recorded, inserted);
  return [{ work: 'Ingest and project Pod events', unit: 'events/s', sexton, baseline, atLeast: 0.5 }];
}

export async function scale(bench) {
  const hold = (pods) => () =>
    withPods(bench, pods, undefined, async ({ server, start, count, value, ruleFile }) => {
      const sync = async () => {
        const sexton = await start('--rules', ruleFile(POD_RULE));
        // A planner with nothing to decide says so only every 30 s, so its verdicts are counted instead.
        const isSettled = `leaders, coverage where role = 'watcher' and leaders.process = $1 and kind = 'Pod' and state = 'live' and live_position > term
          and exists (select from leaders where role = 'planner' and process = $1 and settled_basis >= term)`;
        await secondsUntil(
          async () =>
            (await count(isSettled, [sexton.name])) === 1 &&
            (await count('verdicts')) >= Math.floor(pods / 40),
          200,
        );
        return sexton;
      };
      const sexton = {};
      const timedSync = () => secondsOf(async () => Object.assign(sexton, await sync()));
      const seconds = await timedSync();
      assert.equal(await count("objects where kind = 'Pod'"), pods);
      const [megabytes, bytes] = [peakMegabytes(sexton.pid), await storeBytes(value)];
      await sexton.stop();
      const restartSeconds = await timedSync();
      assert.equal(server.lists, 1);
      return { seconds, megabytes, restartSeconds, bytes };
    });
  const [large, small] = await inTurn(
    bench.run,
    hold(bench.sized(SCALE.large)),
    hold(bench.sized(SCALE.small)),
  );
  return [
    {
      work: 'First sync of 150,000 Pods, beside 15,000',
      unit: 's',
      sexton: large.seconds,
      baseline: small.seconds,
      atMost: 12,
    },
    {
      work: 'Peak RSS in that sync',
      unit: 'MB',
      sexton: large.megabytes,
      baseline: small.megabytes,
      under: 512,
    },
    {
      work: 'The store after it',
      unit: 'MB',
      sexton: large.bytes / 2 ** 20,
      baseline: small.bytes / 2 ** 20,
    },
    {
      work: 'Restart on that store, with no relist',
      unit: 's',
      sexton: large.restartSeconds,
      baseline: large.seconds,
      atMost: 0.2,
    },
  ];
}

/** The memory behind the chart's requests: of its one pod, and of each role in a process of its own. */
export async function footprint(bench) {
  const pods = bench.sized(FOOTPRINT_PODS);
  const peaksOf = (setUps) =>
    withPods(bench, pods, undefined, async ({ start, ruleFile, namespace }) => {
      const processes = [];
      for (const args of setUps(namespace))
        processes.push(await start('--rules', ruleFile(POD_RULE), ...args));
      const ask = processes.at(-1).ask;
      await secondsUntil(async () => (await ask('status')).healthy, 1000);
      await secondsUntil(async () => (await ask('status')).lag.planner < pods / 100, 1000);
      return processes.map(({ pid }) => peakMegabytes(pid));
    });
  const roles = ['watcher', 'planner', 'worker', 'api'];
  const [embedded] = await peaksOf((name) => [['--store', join(bench.home, name)]]);
  const apart = await peaksOf(() => roles.map((role) => ['--roles', role]));
  return [
    { work: 'Peak RSS with 10,000 Pods, on the embedded store', unit: 'MB', sexton: embedded, under: 500 },
    ...roles.map((role, index) => ({
      work: `The ${role} alone, on PostgreSQL`,
      unit: 'MB',
      sexton: apart[index],
    })),
  ];
}

export function disk(bench) {
  return withPods(bench, DISK.pods, undefined, async ({ server, start, caughtUp, value, db }) => {
    server.head = 0;
    const sexton = await start();
    await secondsUntil(async () => (await sexton.ask('status')).healthy);
    const before = await storeBytes(value);
    // A Pod's updates come one to a commit, as they do in life.
    for (let update = 0; update <= DISK.updates; update += 1) {
      server.head += DISK.pods;
      await caughtUp();
    }
    const bytes = (await storeBytes(value)) - before;
    const bodies = Array.from({ length: server.head }, (_, n) => bodyOf(server.eventAt(n)));
    const { rows } = await db.query(
      "select body_of(records) from records where type = 'observed' and data ->> 'kind' = 'Pod' order by position",
    );
    assert(rows.length === bodies.length && rows.every((row, index) => row.body_of === bodies[index]));
    const perPod = (total) => total / DISK.pods / 1024;
    return [
      {
        work: 'Disk for a Pod with 100 status updates',
        unit: 'KB',
        sexton: perPod(bytes),
        baseline: perPod(bodies.reduce((sum, { length }) => sum + length, 0)),
        atMost: 0.2,
      },
    ];
  });
}

export function idle(bench) {
  return withRig(bench, async ({ start, value }) => {
    const sexton = await start();
    await secondsUntil(async () => (await sexton.ask('status')).healthy, 500);
    await sleep(bench.sized(IDLE.settleMs));
    const [head, used, measureMs] = [
      await value('position from log_head'),
      statOf(sexton.pid).seconds,
      bench.sized(IDLE.measureMs),
    ];
    await sleep(measureMs);
    const share = (statOf(sexton.pid).seconds - used) / (measureMs / 1000);
    // So few records would not fill a page. Each is counted with its line pointer and two index entries.
    const bytes = await value(
      'coalesce(sum(pg_column_size(records) + 100), 0) from records where position > $1',
      [head],
    );
    return [
      { work: 'An idle cluster, all kinds watched', unit: '% of a core', sexton: 100 * share, under: 2 },
      {
        work: "Its log's growth",
        unit: 'MB a day',
        sexton: ((bytes / 2 ** 20) * 86_400_000) / measureMs,
        under: 10,
      },
    ];
  });
}
