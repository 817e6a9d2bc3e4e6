import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import pg from 'pg';
import { kubeOf } from '../support/kube.ts';
import { createDatabase } from '../support/servers.ts';
import { spawnSexton } from '../support/sexton.ts';

const GIVE_UP_MS = 600_000;

/** Seconds from now until something holds. */
export async function secondsUntil(holds: () => Promise<boolean>): Promise<number> {
  const startedMs = performance.now();
  while (!(await holds())) {
    assert(performance.now() - startedMs < GIVE_UP_MS, `Never came true: ${holds}`);
    await sleep(50);
  }
  return (performance.now() - startedMs) / 1000;
}

/** A namespace and a store of their own, and the built command talking straight to the real servers. */
export async function newRig({ plane, postgres, valkey }, home) {
  const kube = kubeOf(plane);
  const namespace = `b${randomBytes(4).toString('hex')}`;
  await kube.create('Namespace', { name: namespace });
  const store = await createDatabase(postgres);
  const db = new pg.Client(store);
  await db.connect();
  const rules = join(home, 'rules.json');
  const spec = {
    mode: 'Enforce',
    budget: { max: 1_000_000, per: '10m' },
    match: { kinds: ['cm'] },
    when: { triggerGone: { from: 'Annotation' } },
    grace: '0s',
  };
  writeFileSync(
    rules,
    JSON.stringify({
      apiVersion: 'sexton.dev/v1alpha1',
      kind: 'CleanupRule',
      metadata: { name: 'orphans' },
      spec,
    }),
  );
  const processes = [];

  return {
    kube,
    namespace,
    rules,
    count: async (from, values = []) =>
      Number((await db.query(`select count(*) from ${from}`, values)).rows[0].count),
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
      const sexton = spawnSexton(home, ['run', ...wiring, '--qps', '5000', ...args], { nodeArgs: [] });
      processes.push(sexton);
      const { listen, process: name } = await sexton.started();
      return { ...sexton, name, ask: async (route) => (await fetch(`${listen}/api/v1/${route}`)).json() };
    },
    stop: () => Promise.all([db.end(), ...processes.map((sexton) => sexton.stop('SIGKILL'))]),
  };
}
