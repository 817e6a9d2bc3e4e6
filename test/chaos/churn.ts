import { setTimeout as sleep } from 'node:timers/promises';
import { MARKS } from '@sexton/model';
import { inParallel, linkTo, pathOf } from '../support/kube.ts';

export const NAMESPACES = { triggers: 'owners', downstreams: 'apps' };
const DOWNSTREAMS_EACH = 4;
const WAVE_SIZE = 150;

function userOf(plane) {
  /** Outlasts a restart of the API server. A repeat may find that the first try had landed. */
  const insist = async (method, path, body?) => {
    for (let tries = 0; tries < 600; tries += 1) {
      const reply = await plane.request(method, path, body).catch(() => undefined);
      if (reply && (reply.status < 300 || reply.status === 404 || reply.status === 409)) return reply;
      await sleep(200);
    }
    throw new Error(`${method} ${path} kept failing.`);
  };
  const create = async (kind, metadata) => {
    const path = pathOf({ apiVersion: 'v1', kind, metadata });
    const { status, body } = await insist('POST', path.slice(0, path.lastIndexOf('/')), { metadata });
    return status === 409 ? (await insist('GET', path)).body : body;
  };
  return { insist, create };
}

/** Makes families of one trigger and its downstreams, and deletes, edits and protects them at random. */
export async function churn(plane, random, objects: number): Promise<void> {
  const { insist, create } = userOf(plane);
  const annotate = (object, annotations) => insist('PATCH', pathOf(object), { metadata: { annotations } });
  const survivor = await create('ServiceAccount', { namespace: NAMESPACES.triggers, name: 'survivor' });

  const family = async (index) => {
    const trigger = await create('ServiceAccount', { namespace: NAMESPACES.triggers, name: `t${index}` });
    const downstreams = await inParallel(DOWNSTREAMS_EACH, (each) =>
      create('ConfigMap', {
        namespace: NAMESPACES.downstreams,
        name: `d${index}-${each}`,
        annotations: linkTo(trigger),
      }),
    );
    await sleep(random.between(0, 1500));
    if (random.chance(0.3)) return;
    await insist('DELETE', pathOf(trigger));
    // What follows races with Sexton's own request.
    await sleep(random.between(0, 400));
    const victim = random.pick(downstreams);
    await random.pick([
      () => annotate(victim, { [MARKS.keep]: 'true' }),
      () => annotate(victim, { touched: 'yes' }),
      () => annotate(victim, linkTo(survivor)),
      () =>
        insist('DELETE', pathOf(victim)).then(() =>
          create('ConfigMap', {
            namespace: NAMESPACES.downstreams,
            name: victim.metadata.name,
            annotations: linkTo(survivor),
          }),
        ),
    ])();
  };
  await inParallel(Math.ceil(objects / (DOWNSTREAMS_EACH + 1)), family, 10);
}

/** Deletes the trigger of a wave. The function that it returns gives each object that is left a dependent with a keep mark. */
export async function startWave(plane, name: string) {
  const { insist, create } = userOf(plane);
  const trigger = await create('ServiceAccount', { namespace: NAMESPACES.triggers, name });
  const namespace = NAMESPACES.downstreams;
  const wave = await inParallel(WAVE_SIZE, (index) =>
    create('ConfigMap', { namespace, name: `${name}-${index}`, annotations: linkTo(trigger) }),
  );
  await insist('DELETE', pathOf(trigger));
  return () =>
    inParallel(WAVE_SIZE, async (index) => {
      const { name, uid } = wave[index].metadata;
      if ((await insist('GET', pathOf(wave[index]))).status === 404) return;
      const ownerReferences = [{ apiVersion: 'v1', kind: 'ConfigMap', name, uid }];
      await create('ServiceAccount', {
        namespace,
        name,
        ownerReferences,
        annotations: { [MARKS.keep]: 'true' },
      });
    });
}

/** Now and then a user gets to an object after Sexton has sent its DELETE, and before it arrives. */
export function raceDeletes(plane, proxy, random): void {
  const annotations = (values) => ['PATCH', { metadata: { annotations: values } }];
  proxy.on(/^DELETE/, async ({ path, forward }) => {
    const [method, body] = random.pick([
      ['DELETE'],
      annotations({ [MARKS.keep]: 'true' }),
      annotations({ raced: String(random.next()) }),
    ]);
    if (random.chance(0.1)) await plane.request(method, path, body);
    await forward();
  });
}
