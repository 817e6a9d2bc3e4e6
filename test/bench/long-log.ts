import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { pagesOf } from '@sexton/log';
import { checkLink, EMPTY_HEAD } from '@sexton/model';
import { openPostgresStore } from '../../packages/store/src/postgres/open-postgres.ts';
import { createDatabase, query } from '../support/servers.ts';
import { runSexton, SEXTON } from '../support/sexton.ts';
import { podName } from './pods.ts';
import { POD_RULE, withPods } from './recording.ts';
import { inTurn, quantile, secondsOf, withRig } from './rig.ts';

const RECORDS = { long: 1_000_000, short: 100_000 };
const CHURN = { pods: 2000, lifeSpan: 20 };
const SAMPLES = { questions: 200, starts: 11 };

/** Recording them takes longer than all that is asked of them, so every run uses the same two. */
let logs: Promise<{ long: string; short: string }> | undefined;

function recordLogs(bench) {
  logs ??= withPods(
    bench,
    bench.sized(CHURN.pods),
    CHURN.lifeSpan,
    async ({ server, start, caughtUp, value, ruleFile, store, db }) => {
      const growTo = async (records) => {
        const sexton = await start('--rules', ruleFile(POD_RULE));
        await caughtUp();
        for (
          let missing = records;
          missing > 0;
          missing = records - (await value('position from log_head'))
        ) {
          server.head += Math.ceil(Math.min(missing, records / 10) * 0.9);
          await caughtUp();
        }
        await sexton.stop();
        await db.query('vacuum analyze');
      };
      await growTo(bench.sized(RECORDS.short));
      await runSexton(bench.home, ['export', 'short.sexton', '--store', store], { nodeArgs: [] });
      const short = `${store}_short`;
      await query(store, `create database ${short.split('/').at(-1)}`);
      await runSexton(bench.home, ['import', 'short.sexton', '--store', short], { nodeArgs: [] });
      await query(short, 'vacuum analyze');
      await growTo(bench.sized(RECORDS.long));
      return { long: store, short };
    },
  );
  return logs;
}

/** Makes the command say its peak RSS as it ends. */
const REPORT_MEMORY = [
  '--import',
  'data:text/javascript,process.on("exit",()=>console.error(process.resourceUsage().maxRSS))',
];

export async function replay(bench) {
  const { long, short } = await recordLogs(bench);
  const replayed = (store) => async () => {
    const startedMs = performance.now();
    const { json, stderr } = await runSexton(bench.home, ['replay', '--store', store, '-o', 'json'], {
      nodeArgs: [...REPORT_MEMORY, ...bench.nodeArgs],
    });
    assert(json.mismatchCount === 0 && json.decisions > 0);
    return {
      rate: (1000 * json.records) / (performance.now() - startedMs),
      megabytes: Number(stderr) / 1024,
    };
  };
  const read = async () => {
    const store = await openPostgresStore(long, { create: false });
    let last = EMPTY_HEAD;
    const seconds = await secondsOf(async () => {
      for await (const page of pagesOf(store, { withBodies: true })) {
        for (const record of page) {
          assert(!checkLink(last, record) && JSON.parse(record.body ?? '{}'));
          last = record;
        }
      }
    });
    await store.close();
    return last.position / seconds;
  };
  const [sexton, baseline, shorter] = await inTurn(bench.run, replayed(long), read, replayed(short));
  return [
    { work: 'Replay 1,000,000 records', unit: 'records/s', sexton: sexton.rate, baseline, atLeast: 0.5 },
    {
      work: 'Its peak RSS, beside that for 100,000',
      unit: 'MB',
      sexton: sexton.megabytes,
      baseline: shorter.megabytes,
      atMost: 1.2,
    },
  ];
}

export async function pruning(bench) {
  const { long, short } = await recordLogs(bench);
  const pruned = (original) => async () => {
    const store = await createDatabase(bench.postgres, original);
    const args = ['--store', store, '-o', 'json'];
    const { json, stderr } = await runSexton(bench.home, ['prune', '--before', '0s', '--yes', ...args], {
      nodeArgs: [...REPORT_MEMORY, ...bench.nodeArgs],
    });
    assert(json.dropped > json.cut.position / 2);
    assert.equal((await runSexton(bench.home, ['replay', ...args], { nodeArgs: [] })).json.mismatchCount, 0);
    await query(bench.postgres.url, `drop database ${store.split('/').at(-1)} with (force)`);
    return Number(stderr) / 1024;
  };
  const [sexton, baseline] = await inTurn(bench.run, pruned(long), pruned(short));
  return [
    {
      work: 'Peak RSS in pruning 1,000,000 records, beside 100,000',
      unit: 'MB',
      sexton,
      baseline,
      atMost: 1.2,
    },
  ];
}

export async function questions(bench) {
  const { long, short } = await recordLogs(bench);
  const asked = (store) => () =>
    withRig(
      bench,
      async ({ start, count, value }) => {
        const { ask } = await start('--roles', 'api');
        const [pods, head] = [
          await count("objects where kind = 'Pod'"),
          await value('position from log_head'),
        ];
        const routes = {
          why: (share) => `why?object=pod/${podName(Math.floor(share * pods))}`,
          history: (share) => `history?object=pod/${podName(Math.floor(share * pods))}`,
          deletions: (share) => `deletions?limit=50&cursor=${Math.floor(head * (0.5 + share / 2))}`,
          objects: (share) =>
            `objects?kind=Pod&namespace=team-${Math.floor(share * 1000) % 40}&at=${Math.floor(head * (0.1 + 0.9 * share))}`,
        };
        const p95 = {};
        for (const [name, routeAt] of Object.entries(routes)) {
          const samples = [];
          let found = 0;
          for (let each = 0; each < SAMPLES.questions; each += 1)
            samples.push(
              1000 *
                (await secondsOf(async () => {
                  const { evidence, items = evidence } = await ask(routeAt((each * 0.618) % 1));
                  assert(name === 'objects' ? items.length <= CHURN.pods / 40 : items.length > 0);
                  found += items.length;
                })),
            );
          assert(found > 0);
          p95[name] = quantile(samples, 0.95);
        }
        return p95;
      },
      store,
    );
  const [onLong, onShort] = await inTurn(bench.run, asked(long), asked(short));
  return Object.keys(onLong).map((name) => ({
    work: `\`${name}\` on that log, beside 100,000 records (p95)`,
    unit: 'ms',
    sexton: onLong[name],
    baseline: onShort[name],
    atMost: 2,
  }));
}

export function startUp(bench) {
  return withRig(bench, async ({ start, namespace }) => {
    const { url, ask } = await start('--watch', 'sa');
    while (!(await ask('status')).healthy);
    const commands = [
      ['-e', '0'],
      [SEXTON, '--help'],
      [SEXTON, 'why', `ns/${namespace}`, '--server', url],
    ];
    const samples = commands.map(() => []);
    for (let each = 0; each < SAMPLES.starts; each += 1) {
      for (const [index, args] of commands.entries())
        samples[index].push(
          1000 *
            (await secondsOf(() =>
              assert.equal(spawnSync(process.execPath, args, { env: { HOME: bench.home } }).status, 0),
            )),
        );
    }
    const [baseline, help, why] = samples.map((each) => quantile(each));
    return [
      { work: '`sexton --help`', unit: 'ms', sexton: help, baseline, atMost: 4 },
      { work: '`sexton why --server`', unit: 'ms', sexton: why, baseline, atMost: 4 },
    ];
  });
}
