import { expect } from 'vitest';
import { pathOf } from './kube.ts';

export const podSpec = (image = 'shop:1', rest = {}) => ({
  containers: [{ name: 'app', image }],
  terminationGracePeriodSeconds: 0,
  ...rest,
});

export const jobSpec = (rest = {}) => ({
  template: { spec: podSpec('job:1', { restartPolicy: 'Never' }) },
  ...rest,
});

/** A Deployment, a StatefulSet or a DaemonSet. */
export const workload = (kind, namespace, name, spec = {}, pod = podSpec()) => ({
  apiVersion: 'apps/v1',
  kind,
  metadata: { namespace, name, labels: { app: name } },
  spec: {
    selector: { matchLabels: { app: name } },
    template: { metadata: { labels: { app: name } }, spec: pod },
    ...spec,
  },
});

/** Waits until so many Pods have a label, and returns them. */
export async function podsOf({ kube, namespace }, selector, count, isWanted = (_pod) => true) {
  let pods = [];
  await expect
    .poll(async () => {
      const { items } = await kube.send(
        'GET',
        `/api/v1/namespaces/${namespace}/pods?labelSelector=${selector}`,
      );
      pods = items.filter(isWanted).map((pod) => ({ apiVersion: 'v1', kind: 'Pod', ...pod }));
      return pods.length;
    })
    .toBe(count);
  return pods;
}

/** There are no nodes, so a test writes what a kubelet would. */
export function reportPod(kube, pod, phase: 'Running' | 'Succeeded' = 'Running') {
  const [ready, now] = [phase === 'Running', new Date().toISOString()];
  const state = ready
    ? { running: { startedAt: now } }
    : { terminated: { exitCode: 0, reason: 'Completed' } };
  return kube.send('PATCH', `${pathOf(pod)}/status`, {
    status: {
      phase,
      conditions: [{ type: 'Ready', status: ready ? 'True' : 'False', lastTransitionTime: now }],
      containerStatuses: pod.spec.containers.map(({ name, image }) => ({
        ...{ name, image, imageID: '', ready, restartCount: 0, state },
      })),
    },
  });
}

/** A Node that no kubelet stands behind. */
export async function createNode(kube, name, { ready = 'True', pods = '100' } = {}) {
  const status = {
    capacity: { pods },
    allocatable: { pods },
    conditions: [{ type: 'Ready', status: ready }],
  };
  return kube.patch(await kube.create('Node', { name }, { status }), { spec: { taints: null } });
}
