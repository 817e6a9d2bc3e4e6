import type { ExecutorPorts, Store } from '@sexton/engine';
import { MARKS } from '@sexton/model';
import type { Queries } from '@sexton/protocol';
import type { AdminClient } from '@sexton/sandbox';
import { deleteAttemptOn, objectNamed } from '@sexton/state';
import { configMapsIn, linkTo, strictly, until } from './stage.ts';

export const RULE = `apiVersion: sexton.dev/v1alpha1
kind: CleanupRule
metadata: {name: preview-leftovers}
spec:
  mode: Enforce
  match: {kinds: [ConfigMap], namespaces: [edge]}
  when: {triggerGone: {from: Annotation}}
  grace: 1s
`;

export const NAMESPACE = 'edge';
export const DOWNSTREAMS = { orphan: 'pr-42-routes', gone: 'pr-42-cache', changed: 'pr-42-results' };

export const PREMISE = [
  'The preview environment ConfigMap previews/pr-42 has left three ConfigMaps in the namespace edge.',
  'An ownerReference cannot cross namespaces, so each names it in annotations, and one rule covers them.',
  "The preview is deleted. Just as Sexton's requests go out, somebody else deletes pr-42-cache,",
  'and marks pr-42-results to be kept.',
];

/** The same store, with a colleague who acts between an attempt's commit and its request. */
export function withColleague(store: Store, admin: AdminClient): ExecutorPorts['store'] {
  const isBeingDeleted = (name: string): Promise<boolean> =>
    store.read((snapshot) =>
      snapshot.evaluate((view) => {
        const object = objectNamed(view, { kind: 'ConfigMap', namespace: NAMESPACE, name });
        return object !== undefined && deleteAttemptOn(view, object.uid)?.result === null;
      }),
    );
  const configMaps = configMapsIn(NAMESPACE);
  return {
    writer: store.writer,
    read: (use) => store.read(use),
    lease: (name) => store.lease(name),
    isLeased: (name) => store.isLeased(name),
    async append(work) {
      const result = await store.append(work);
      if (await isBeingDeleted(DOWNSTREAMS.gone)) await admin('DELETE', `${configMaps}/${DOWNSTREAMS.gone}`);
      if (await isBeingDeleted(DOWNSTREAMS.changed))
        await admin('PATCH', `${configMaps}/${DOWNSTREAMS.changed}`, {
          metadata: { annotations: { [MARKS.keep]: 'true' } },
        });
      return result;
    },
  };
}

/** Sets the scene, deletes the trigger, and waits until Sexton has dealt with all three downstreams. */
export async function play(admin: AdminClient, queries: Queries, signal: AbortSignal): Promise<void> {
  const send = strictly(admin);
  const stateOf = (name: string): Promise<string> =>
    queries.why({ object: `cm/${name}`, namespace: NAMESPACE }).then(
      ({ state, reason }) => (state === 'alive' ? reason : state),
      () => 'unseen',
    );
  const allAre = async (...states: string[]): Promise<boolean> =>
    (await Promise.all(Object.values(DOWNSTREAMS).map(stateOf))).every((state) => states.includes(state));

  await until(signal, async () => (await queries.status()).healthy);
  for (const name of ['previews', NAMESPACE])
    await send('POST', '/api/v1/namespaces', { metadata: { name } });
  const trigger = await send('POST', configMapsIn('previews'), {
    metadata: { name: 'pr-42' },
    data: { branch: 'faster-checkout' },
  });
  const annotations = linkTo(trigger);
  for (const name of Object.values(DOWNSTREAMS))
    await send('POST', configMapsIn(NAMESPACE), { metadata: { name, annotations } });
  await until(signal, () => allAre('trigger-alive'));
  await send('DELETE', `${configMapsIn('previews')}/pr-42`);
  await until(signal, () => allAre('deleted', 'already-absent', 'held'));
}
