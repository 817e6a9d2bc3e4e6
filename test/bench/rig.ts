import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import pg from 'pg';
import { kubeOf } from '../support/kube.ts';
import { createDatabase } from '../support/servers.ts';
import { spawnSexton } from '../support/sexton.ts';

const GIVE_UP_MS = 3_600_000;

/** Seconds from now until something holds. */
export async function secondsUntil(holds: () => Promise<boolean>, pollMs = 50): Promise<number> {
  const startedMs = performance.now();
  while (!(await holds())) {
    assert(performance.now() - startedMs < GIVE_UP_MS, `Never came true: ${holds}`);
    await sleep(pollMs);
  }
  return (performance.now() - startedMs) / 1000;
}

export async function secondsOf(work: () => unknown): Promise<number> {
  const startedMs = performance.now();
  await work();
  return (performance.now() - startedMs) / 1000;
}

export function quantile(values: number[], share = 0.5): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length * share)];
}

/** Runs the sides of a comparison one after the other, backwards in every second run. */
export async function inTurn(run: number, ...sides) {
  const results = [];
  for (const index of run % 2 ? sides.keys() : [...sides.keys()].reverse())
    results[index] = await sides[index]();
  return results;
}

export function megabytesOf(pid, field: 'VmRSS' | 'VmHWM'): number {
  return (
    Number(new RegExp(`${field}:\\s*(\\d+)`).exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1]) / 1024
  );
}

export const peakMegabytes = (pid): number => megabytesOf(pid, 'VmHWM');

export const storeBytes = (value) =>
  value(
    "sum(pg_total_relation_size(oid)) from pg_class where relkind = 'r' and relnamespace = 'public'::regnamespace",
  );

/** A namespace and a store of their own, and the built command talking straight to the real servers. */
export async function newRig({ plane, postgres, valkey, home, nodeArgs }, existingStore?) {
  const kube = kubeOf(plane);
  const namespace = `b${randomBytes(4).toString('hex')}`;
  await kube.create('Namespace', { name: namespace });
  const store = existingStore ?? (await createDatabase(postgres));
  const db = new pg.Client(store);
  await db.connect();
  const processes = [];
  const value = async (expression, values = []) =>
    Number(Object.values((await db.query(`select ${expression}`, values)).rows[0] ?? {})[0]);

  return {
    ...{ kube, namespace, store, db, value },
    count: (from, values = []) => value(`count(*) from ${from}`, values),
    ruleFile(spec, copies = 1) {
      const file = join(home, `${namespace}.yaml`);
      const rules = Array.from({ length: copies }, (_, index) =>
        JSON.stringify({
          apiVersion: 'sexton.dev/v1alpha1',
          kind: 'CleanupRule',
          metadata: { name: index === 0 ? 'bench' : `bench-${index}` },
          spec,
        }),
      );
      writeFileSync(file, rules.join('\n---\n'));
      return file;
    },
    async start(...args) {
      const wiring = [
        '--kubeconfig',
        plane.kubeconfig,
        '--store',
        store,
        '--redis',
        valkey.url,
        '--listen',
        '127.0.0.1:0',
      ];
      const sexton = spawnSexton(home, ['run', ...wiring, ...args], { nodeArgs });
      processes.push(sexton);
      const { listen, process: name } = await sexton.started();
      return {
        ...sexton,
        name,
        url: listen,
        ask: async (route) => (await fetch(`${listen}/api/v1/${route}`)).json(),
      };
    },
    stop: () =>
      Promise.all([
        db.end(),
        ...processes.map((sexton) => sexton.stop(nodeArgs.length > 0 ? 'SIGTERM' : 'SIGKILL')),
      ]),
  };
}

export async function withRig(bench, use, store?) {
  const rig = await newRig(bench, store);
  return use(rig).finally(rig.stop);
}
