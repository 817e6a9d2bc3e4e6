import { queriesOn } from '@sexton/protocol';
import { extractDeletes } from '@sexton/queries';
import { expect } from 'vitest';
import { auditEvent } from '../support/audit-events.ts';
import { storeOn } from './forgery.ts';
import { World } from './world.ts';

/** A calm cluster with no garbage collector: each test deletes by hand, in the order that it is about. */
export async function recorded({ rules = 1, ...options } = {}) {
  const world = new World(1, { isCalm: true, ...options });
  const { server, timeline } = world;
  world.rules.length = rules;
  const sexton = world.start(['watcher', 'planner', 'worker']);
  const answers = queriesOn(storeOn(world.database), timeline);
  const settle = () => timeline.advance(2000);
  const create = (kind, name, owners = [], more = {}) =>
    server.create(kind, {
      namespace: kind === 'Namespace' ? undefined : 'apps',
      name,
      annotations: {},
      labels: {},
      ownerReferences: owners.map(({ apiVersion, kind, metadata: { name, uid } }) => ({
        apiVersion,
        kind,
        name,
        uid,
      })),
      ...more,
    });
  const remove = (...objects) =>
    objects.map(({ kind, metadata }) => server.delete(kind, metadata.namespace, metadata.name));
  const causesOf = async ({ metadata }) => {
    await settle();
    const { causes } = await answers.why({ object: metadata.uid });
    // The list of deletions finds causes in bulk, and must find the same.
    const listed = (await answers.deletions({ causes: true })).items.find(({ uid }) => uid === metadata.uid);
    expect(causes).toMatchObject(listed?.causes ?? []);
    return causes.map(({ name, link, certainty }) => `${name} ${link} ${certainty}`);
  };
  const audit = (username, objectRef, more?) =>
    world.operator.controls.ingest(
      extractDeletes(auditEvent(timeline.now(), username, objectRef, more)).requests,
    );
  const actorOf = async ({ metadata }) =>
    (await settle().then(() => answers.why({ object: metadata.uid }))).actor?.username;
  await settle();
  return { audit, actorOf, world, server, sexton, answers, settle, create, remove, causesOf };
}
