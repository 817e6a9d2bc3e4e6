import assert from 'node:assert/strict';
import { decide } from '@sexton/controllers';
import { Given } from '../support/given.ts';
import { inTurn } from './rig.ts';

const DECISIONS = 100_000;

/** An orphan in a cluster with this many kinds, all watched. With a dependent, its blast radius has to be searched. */
function orphanAmong(kinds, hasDependent) {
  const given = new Given().watch(
    ...Array.from({ length: kinds - 2 }, (_, index) => `K${index}.example.com`),
  );
  const ownerReferences = [{ apiVersion: 'v1', kind: 'ConfigMap', name: 'd', uid: 'd' }];
  if (hasDependent) given.see('ServiceAccount', { namespace: 'apps', name: 'c', uid: 'c', ownerReferences });
  return given.trigger().downstream().gone().read();
}

function microsecondsToDecide({ view, now }, count) {
  const before = process.cpuUsage();
  for (let done = 0; done < count; done += 1) assert.equal(decide(view, 'd', now)[0].action, 'delete');
  const { user, system } = process.cpuUsage(before);
  return (user + system) / count;
}

export async function manyKinds(bench) {
  const rows = [];
  for (const hasDependent of [false, true]) {
    const sides = [300, 30].map((kinds) => {
      const given = orphanAmong(kinds, hasDependent);
      return () => microsecondsToDecide(given, bench.sized(DECISIONS));
    });
    // The first turn only lets the compiler warm up.
    await inTurn(bench.run, ...sides);
    const [sexton, baseline] = await inTurn(bench.run, ...sides);
    const work = `A decision among 300 kinds, beside 30, on an object with ${hasDependent ? 'a' : 'no'} dependent`;
    rows.push({ work, unit: 'µs', sexton, baseline, atMost: 1.2 });
  }
  return rows;
}
