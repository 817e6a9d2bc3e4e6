import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { kubeconfigFor } from '@sexton/sandbox';
import { startFaultProxy } from '../support/fault-proxy.ts';
import { inParallel, pathOf } from '../support/kube.ts';
import { NO_LIMITS, removeAll, SIDES, withFamilies } from './families.ts';
import { inTurn, quantile, secondsOf } from './rig.ts';

const DOWNSTREAMS = 3000;
const LATENCY_SAMPLES = 21;
const LONG_WAVE = { objects: 1200, qps: 10 };
const MANY_RULES = { rules: 100, objects: 400 };
const DEFAULTS = { sexton: [], collector: [] };

const rateOf = async (bench, side, shape) => (await removeAll(bench, side, shape)).rate;

const compare = (bench, measure, ...more) =>
  inTurn(
    bench.run,
    () => measure(SIDES.sexton),
    () => measure(SIDES.collector),
    ...more,
  );
const spentBy = ({ spent }, program = 'Sexton') => spent.find((each) => each.program === program);
const UNIT = 'deletions/s';

export async function oneTrigger(bench) {
  const shape = { triggers: 1, total: bench.sized(DOWNSTREAMS), limits: NO_LIMITS };
  const bare = () =>
    withFamilies(
      bench,
      { link: () => ({}), start: async () => () => {} },
      shape,
      async ({ kube, downstreams, deletions }) => {
        const remove = ({ metadata: { uid, resourceVersion } }, path) =>
          kube.send('DELETE', path, { preconditions: { uid, resourceVersion } });
        return (
          shape.total /
          (await secondsOf(() =>
            Promise.all([
              deletions.reach(shape.total),
              inParallel(shape.total, (index) => remove(downstreams[index], pathOf(downstreams[index])), 32),
            ]),
          ))
        );
      },
    );
  const [sexton, collector, ceiling] = await compare(bench, (side) => removeAll(bench, side, shape), bare);
  return [
    {
      work: 'Remove the downstreams of one trigger',
      unit: UNIT,
      sexton: sexton.rate,
      baseline: collector.rate,
      atLeast: 0.8,
    },
    { work: 'The same, beside bare conditional DELETEs', unit: UNIT, sexton: sexton.rate, baseline: ceiling },
    {
      work: "Sexton's processor time, beside the API server's and etcd's",
      unit: 's',
      sexton: spentBy(sexton).seconds,
      baseline: spentBy(sexton, 'the API server and etcd').seconds,
      atMost: 0.5,
    },
    ...sexton.spent.map(({ program, seconds }, index) => ({
      work: `Processor time of ${program} meanwhile, beside the collector's turn`,
      unit: 's',
      sexton: seconds,
      baseline: collector.spent[index].seconds,
    })),
  ];
}

export async function manyTriggers(bench) {
  const total = bench.sized(DOWNSTREAMS);
  const [sexton, baseline] = await compare(bench, (side) =>
    rateOf(bench, side, { triggers: total, total, limits: NO_LIMITS }),
  );
  return [
    { work: 'Remove one downstream each of as many triggers', unit: UNIT, sexton, baseline, atLeast: 0.7 },
  ];
}

export async function defaultRates(bench) {
  const [sexton, baseline] = await compare(bench, (side) =>
    rateOf(bench, side, { triggers: 1, total: bench.sized(DOWNSTREAMS), limits: DEFAULTS }),
  );
  return [{ work: 'One trigger, at default request rates', unit: UNIT, sexton, baseline, atLeast: 2 }];
}

export async function latency(bench) {
  const [sexton, baseline] = await compare(bench, (side) =>
    withFamilies(
      bench,
      side,
      { triggers: LATENCY_SAMPLES, total: LATENCY_SAMPLES, limits: NO_LIMITS },
      async ({ kube, triggers, deletions }) => {
        const samples = [];
        for (const trigger of triggers) {
          samples.push(
            1000 *
              (await secondsOf(() =>
                Promise.all([deletions.reach(samples.length + 1), kube.remove(trigger)]),
              )),
          );
          await sleep(300);
        }
        return quantile(samples);
      },
    ),
  );
  return [{ work: "From a trigger's deletion to its downstream's", unit: 'ms', sexton, baseline, atMost: 3 }];
}

export async function secondWorker(bench) {
  const proxy = await startFaultProxy(bench.plane);
  proxy.on(/^DELETE/, ({ forward }) => sleep(20).then(() => forward()));
  const kubeconfig = join(bench.home, 'slow');
  writeFileSync(kubeconfig, kubeconfigFor({ server: proxy.url }, { token: bench.plane.token }));
  const args = [...NO_LIMITS.sexton, '--kubeconfig', kubeconfig];
  const removeWith = (workers) => () =>
    removeAll(bench, SIDES.sexton, {
      triggers: 1,
      total: bench.sized(DOWNSTREAMS),
      limits: { sexton: args },
      workers,
    });
  const [two, one] = await inTurn(bench.run, removeWith([args]), removeWith([])).finally(proxy.close);
  return [
    {
      work: 'Two workers beside one, with 20 ms added to each DELETE',
      unit: UNIT,
      sexton: two.rate,
      baseline: one.rate,
      atLeast: 0.95,
    },
    {
      work: 'Processor time of the busier of the two, beside the one',
      unit: 's',
      sexton: spentBy(two).most,
      baseline: spentBy(one).most,
      atMost: 1,
    },
  ];
}

export async function longWave(bench) {
  const limits = { sexton: ['--qps', String(LONG_WAVE.qps)] };
  const sexton = await rateOf(bench, SIDES.sexton, {
    triggers: 1,
    total: bench.sized(LONG_WAVE.objects),
    limits,
  });
  const work = 'A wave that outlasts its confirming read, beside the rate that is allowed';
  return [{ work, unit: UNIT, sexton, baseline: LONG_WAVE.qps, atLeast: 0.9 }];
}

export async function manyRules(bench) {
  const remove = (objects) => () =>
    removeAll(bench, SIDES.sexton, {
      triggers: 1,
      total: bench.sized(objects),
      rules: MANY_RULES.rules,
      limits: NO_LIMITS,
    });
  const [all, half] = await inTurn(bench.run, remove(MANY_RULES.objects), remove(MANY_RULES.objects / 2));
  return [
    {
      work: 'Processor time for 100 rules that match the same 400 objects, beside 200',
      unit: 's',
      sexton: spentBy(all).seconds,
      baseline: spentBy(half).seconds,
      atMost: 2.2,
    },
    { work: 'Reads of their one trigger', unit: 'reads', sexton: all.reads, baseline: half.reads },
  ];
}
