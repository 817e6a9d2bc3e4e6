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
const DEFAULTS = { sexton: [], collector: [] };

const rateOf = async (bench, side, shape) => (await removeAll(bench, side, shape)).rate;

const compare = (bench, measure, ...more) =>
  inTurn(
    bench.run,
    () => measure(SIDES.sexton),
    () => measure(SIDES.collector),
    ...more,
  );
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
      atLeast: 1,
    },
    { work: 'The same, beside bare conditional DELETEs', unit: UNIT, sexton: sexton.rate, baseline: ceiling },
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
    { work: 'Remove one downstream each of as many triggers', unit: UNIT, sexton, baseline, atLeast: 1 },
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
  const rateWith = (workers) => () =>
    rateOf(bench, SIDES.sexton, {
      triggers: 1,
      total: bench.sized(DOWNSTREAMS),
      limits: { sexton: args },
      workers,
    });
  const [sexton, baseline] = await inTurn(bench.run, rateWith([args]), rateWith([])).finally(proxy.close);
  return [{ work: 'Two workers beside one, with 20 ms added to each DELETE', unit: UNIT, sexton, baseline }];
}
