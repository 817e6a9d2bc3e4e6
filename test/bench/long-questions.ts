import assert from 'node:assert/strict';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { crdFor } from '../support/kube.ts';
import { secondsOf, secondsUntil, withRig } from './rig.ts';

const VERSIONS = 21;
const nested = (depth, leaf) => (depth === 0 ? leaf : { n: nested(depth - 1, leaf) });
const fields = (count, version) =>
  Object.fromEntries(
    Array.from({ length: count }, (_, index) => [`key-${index}`, `value-${index % 100 ? 0 : version}`]),
  );
/** 700 KB, and 100 KB nested 400 deep. */
const SPECS = {
  wide: (version) => fields(32_000, version),
  deep: (version) => nested(400, fields(4700, version)),
};

/** The slowest probe and the slowest append of one process with the embedded store, while it answers its longest questions. */
export function longQuestions(bench) {
  return withRig(bench, async ({ kube, namespace, start }) => {
    const crd = crdFor(`${namespace}.example.com`);
    // Or the API server would list every field again in managedFields.
    crd.spec.versions[0].schema.openAPIV3Schema.properties = {
      spec: {
        type: 'object',
        'x-kubernetes-preserve-unknown-fields': true,
        'x-kubernetes-map-type': 'atomic',
      },
    };
    await kube.define(crd);
    const { url, ask } = await start('--store', join(bench.home, namespace), '--watch', crd.metadata.name);
    await secondsUntil(async () => (await ask('status')).healthy);
    const post = (route, body) =>
      fetch(`${url}/api/v1/${route}`, {
        method: 'POST',
        headers: { 'Content-Type': 'application/json' },
        body: JSON.stringify(body),
      });

    const uids = {};
    for (const [name, specAt] of Object.entries(SPECS)) {
      const manifest = { apiVersion: `${crd.spec.group}/v1`, kind: 'Widget', metadata: { namespace, name } };
      const object = await kube.apply({ ...manifest, spec: specAt(0) });
      for (let version = 1; version < VERSIONS - 1; version += 1)
        await kube.patch(object, { spec: specAt(version) });
      await kube.remove(object);
      uids[name] = object.metadata.uid;
      await secondsUntil(async () => (await ask(`why?object=${uids[name]}`)).state === 'observed');
    }

    const slowest = { probe: 0, append: 0 };
    const chores = {
      probe: () => fetch(`${url}/healthz`).then((reply) => reply.text()),
      append: () => post('pause', {}).then(() => post('resume', {})),
    };
    let isAsking = true;
    const watching = Object.entries(chores).map(async ([name, chore]) => {
      for (; isAsking; await sleep(20)) slowest[name] = Math.max(slowest[name], await secondsOf(chore));
    });
    const answer = (route) =>
      secondsOf(async () => {
        const reply = await fetch(`${url}/api/v1/${route}`);
        await reply.arrayBuffer();
        assert.equal(reply.status, 200, route);
      });
    const seconds = {};
    try {
      for (const [name, uid] of Object.entries(uids)) {
        seconds[name] = await answer(`history?object=${uid}`);
        for (const route of ['why?', 'tree?', 'family?', 'restore?yaml=true&'])
          await answer(`${route}object=${uid}`);
      }
      for (const route of ['replay', 'export']) await answer(route);
    } finally {
      isAsking = false;
      await Promise.all(watching);
    }
    return [
      { work: '`history` of a 700 KB object with 21 versions', unit: 's', sexton: seconds.wide },
      { work: 'The same of a 100 KB object nested 400 deep', unit: 's', sexton: seconds.deep },
      {
        work: 'The slowest `/healthz` during those and the other questions',
        unit: 'ms',
        sexton: slowest.probe * 1000,
      },
      { work: 'The slowest pause and resume meanwhile', unit: 'ms', sexton: slowest.append * 1000 },
    ];
  });
}
