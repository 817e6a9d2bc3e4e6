import { digText, type Json } from '@sexton/model';
import type { Queries } from '@sexton/protocol';
import { adminClient, type ControlPlane } from '@sexton/sandbox';
import { editShop, openShop } from './shop.ts';
import { configMapsIn, deploymentsIn, linkTo, type Send, strictly, until } from './stage.ts';

export const MORE_RULES = `apiVersion: sexton.dev/v1alpha1
kind: CleanupRule
metadata: {name: preview-apps}
spec:
  mode: Enforce
  match: {kinds: [Deployment.apps], namespaces: ["preview-*"]}
  when: {triggerGone: {from: Annotation}}
  grace: 1s
  budget: {max: 5, per: 10m}
---
apiVersion: sexton.dev/v1alpha1
kind: CleanupRule
metadata: {name: build-caches}
spec:
  match: {kinds: [ConfigMap], namespaces: [ci], selector: {matchLabels: {role: cache}}}
  when: {expired: {after: 2s}}
  grace: 0s
`;

const PREVIEW = ['checkout', 'catalog'];
const STAGING = ['accounts', 'basket', 'catalog', 'checkout', 'mailer', 'payments', 'search', 'storefront'];
const REPLICAS = 3;

/**
 * What the console has to show: a pipeline closes a preview, and a cascade follows; then it deletes
 * what all of staging hangs on, and the budget holds that. Without the controllers, there are no Pods.
 */
export async function playSecondAct(
  plane: ControlPlane,
  queries: Queries,
  hasControllers: boolean,
  signal: AbortSignal,
): Promise<void> {
  const send = strictly(plane.request);
  const untilThereAre = (count: number, query: Parameters<Queries['deletions']>[0]): Promise<void> =>
    until(signal, async () => (await queries.deletions(query)).items.length >= count);

  await openShop(send);
  await send('POST', '/api/v1/namespaces', { metadata: { name: 'ci' } });
  const pipeline = await pipelineOn(plane, send);
  for (const name of ['build-1041', 'build-1042', 'build-1043'])
    await send('POST', configMapsIn('ci'), { metadata: { name, labels: { role: 'cache' } } });
  await send('POST', `${configMapsIn('ci')}?fieldManager=uploader`, {
    metadata: { name: 'artifacts', finalizers: ['example.com/upload'] },
  });

  const environments = { 'pr-57': PREVIEW, staging: STAGING };
  for (const [name, apps] of Object.entries(environments)) {
    const namespace = `preview-${name}`;
    await send('POST', '/api/v1/namespaces', { metadata: { name: namespace } });
    const trigger = await send('POST', configMapsIn('previews'), { metadata: { name } });
    for (const app of apps) await send('POST', deploymentsIn(namespace), deploymentOf(app, trigger));
  }
  await send('PATCH', `${deploymentsIn('preview-pr-57')}/checkout`, {
    metadata: { labels: { review: 'approved' } },
  });
  for (const [name, apps] of Object.entries(environments))
    await until(signal, async () => {
      const { nodes } = await queries
        .tree({ object: `cm/${name}`, namespace: 'previews' })
        .catch(() => ({ nodes: [] }));
      return nodes.length > apps.length * (hasControllers ? 2 + REPLICAS : 1);
    });

  await send('DELETE', `${configMapsIn('ci')}/artifacts`);
  await editShop(send);
  await pipeline('DELETE', `${configMapsIn('previews')}/pr-57`);
  await untilThereAre(PREVIEW.length * (hasControllers ? 2 + REPLICAS : 1), {
    namespace: 'preview-pr-57',
    state: 'deleted,observed',
  });
  await pipeline('DELETE', `${configMapsIn('previews')}/staging`);
  await untilThereAre(STAGING.length, { rule: 'preview-apps', state: 'held' });
}

function deploymentOf(app: string, trigger: Json | undefined): object {
  const template = {
    metadata: { labels: { app } },
    spec: { containers: [{ name: app, image: `${app}:1` }] },
  };
  return {
    metadata: { name: app, annotations: linkTo(trigger) },
    spec: { replicas: REPLICAS, selector: { matchLabels: { app } }, template },
  };
}

/** A ServiceAccount that may delete previews, so that the audit log has somebody to name. */
async function pipelineOn({ url, caFile }: ControlPlane, send: Send): Promise<Send> {
  const [metadata, rbac] = [{ name: 'pipeline' }, '/apis/rbac.authorization.k8s.io/v1/namespaces/previews'];
  await send('POST', '/api/v1/namespaces/ci/serviceaccounts', { metadata });
  await send('POST', `${rbac}/roles`, {
    metadata,
    rules: [{ apiGroups: [''], resources: ['configmaps'], verbs: ['delete'] }],
  });
  await send('POST', `${rbac}/rolebindings`, {
    metadata,
    roleRef: { kind: 'Role', ...metadata },
    subjects: [{ kind: 'ServiceAccount', namespace: 'ci', ...metadata }],
  });
  const issued = await send('POST', '/api/v1/namespaces/ci/serviceaccounts/pipeline/token', { spec: {} });
  return strictly(adminClient(url, caFile, digText(issued, 'status', 'token') ?? ''));
}
