import type { ExecutorPorts, Store } from '@sexton/engine';
import { MARKS } from '@sexton/model';
import type { Queries } from '@sexton/protocol';
import type { AdminClient } from '@sexton/sandbox';
import { deleteAttemptOn, objectNamed } from '@sexton/state';
import { configMapsIn, linkTo, type Send, until } from './stage.ts';

export const RULE = `apiVersion: sexton.dev/v1alpha1
kind: CleanupRule
metadata: {name: preview-leftovers}
spec:
  mode: Enforce
  match: {kinds: [ConfigMap], namespaces: [edge]}
  when: {triggerGone: {from: Annotation}}
  grace: 1s
`;

export const PREVIEW = { namespace: 'previews', name: 'pr-42' };
export const NAMESPACE = 'edge';
export const DOWNSTREAMS = { orphan: 'pr-42-routes', gone: 'pr-42-cache', changed: 'pr-42-results' };

export const PREMISE = [
  'A pull request had a preview environment, the ConfigMap previews/pr-42, and three more ConfigMaps in the namespace edge.',
  'An ownerReference cannot cross namespaces, so their annotations name the preview as their trigger: the object that they exist for.',
  'The preview has been deleted, and Kubernetes has left the three behind.',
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

/** Makes the preview and its ConfigMaps, deletes the preview, and waits until Sexton has seen that. */
export async function closePreview(send: Send, queries: Queries, signal: AbortSignal): Promise<void> {
  await until(signal, async () => (await queries.status()).healthy);
  for (const name of [PREVIEW.namespace, NAMESPACE])
    await send('POST', '/api/v1/namespaces', { metadata: { name } });
  const trigger = await send('POST', configMapsIn(PREVIEW.namespace), {
    metadata: { name: PREVIEW.name },
    data: { branch: 'faster-checkout' },
  });
  const annotations = linkTo(trigger);
  for (const name of Object.values(DOWNSTREAMS))
    await send('POST', configMapsIn(NAMESPACE), { metadata: { name, annotations } });
  await send('DELETE', `${configMapsIn(PREVIEW.namespace)}/${PREVIEW.name}`);
  await until(signal, async () => (await queries.deletions({ name: PREVIEW.name })).items.length > 0);
}

/** Waits until the rule has dealt with all three ConfigMaps. */
export function untilCleanedUp(queries: Queries, signal: AbortSignal): Promise<void> {
  const query = { namespace: NAMESPACE, state: 'deleted,already-absent,held' };
  return until(
    signal,
    async () => (await queries.deletions(query)).items.length === Object.keys(DOWNSTREAMS).length,
  );
}
