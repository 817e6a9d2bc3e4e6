import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { Redis } from 'ioredis';
import { linkTo } from '../support/kube.ts';
import { megabytesOf, quantile, secondsUntil, storeBytes, withRig } from './rig.ts';

const SECONDS = 3600;
/** In each turn one trigger is made with its downstreams, and the oldest is deleted. */
const TURN = { seconds: 4, downstreams: 4, livingTriggers: 3 };
const RETAINED_SHARE = 1 / 6;

export function churn(bench) {
  return withRig(bench, async ({ kube, namespace, start, count, value, ruleFile }) => {
    const turns = bench.sized(SECONDS / TURN.seconds);
    const rule = ruleFile({
      mode: 'Enforce',
      match: { kinds: ['cm'], namespaces: [namespace] },
      when: { triggerGone: { from: 'Annotation' } },
      grace: '0s',
      budget: { max: 1_000_000, per: '10m' },
    });
    const retain = `${Math.ceil(turns * TURN.seconds * RETAINED_SHARE)}s`;
    const sexton = await start('--rules', rule, '--watch', 'sa,cm', '--retain', retain);
    await secondsUntil(async () => (await sexton.ask('status')).healthy, 250);

    const redis = new Redis(bench.valkey.url);
    const [triggers, samples] = [[], []];
    const startedMs = performance.now();
    for (let turn = 0; turn < turns; turn += 1) {
      const trigger = await kube.create('ServiceAccount', { namespace, name: `t${turn}` });
      for (let each = 0; each < TURN.downstreams; each += 1)
        await kube.create('ConfigMap', {
          namespace,
          name: `d${turn}-${each}`,
          annotations: linkTo(trigger),
        });
      if (triggers.push(trigger) > TURN.livingTriggers) await kube.remove(triggers.shift());
      await sleep(Math.max(0, startedMs + 1000 * TURN.seconds * (turn + 1) - performance.now()));
      samples.push({
        "Sexton's RSS": megabytesOf(sexton.pid, 'VmRSS'),
        "Redis's memory": Number(/used_memory:(\d+)/.exec(await redis.info('memory'))[1]) / 2 ** 20,
        'The store': (await storeBytes(value)) / 2 ** 20,
      });
    }
    await redis.quit();

    const deleted = (turns - triggers.length) * TURN.downstreams;
    await secondsUntil(async () => (await count("deletions where state = 'deleted'")) === deleted);
    assert(sexton.logs().filter(({ msg }) => msg === 'Pruned the log.').length >= 3);
    assert.deepEqual((await sexton.ask('replay')).mismatches, []);

    // The first quarter is left out, as the log is not yet as long as what is retained.
    const inQuarter = (quarter, name) =>
      quantile(samples.slice((turns * (quarter - 1)) / 4, (turns * quarter) / 4).map((each) => each[name]));
    return Object.keys(samples[0]).map((name) => ({
      work: `${name} in the last quarter of an hour's churn, beside the second`,
      unit: 'MB',
      sexton: inQuarter(4, name),
      baseline: inQuarter(2, name),
      // A deleted object is remembered for a day, so the store is not level before then.
      atMost: name === 'The store' ? undefined : 1.1,
    }));
  });
}
