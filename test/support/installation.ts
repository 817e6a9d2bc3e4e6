import { randomBytes } from 'node:crypto';
import { setTimeout } from 'node:timers/promises';
import { onTestFinished } from 'vitest';
import { crdFor, kubeOf, pathOf } from './kube.ts';

export const OPERATORS_FINALIZER = 'example.com/operator';

export const manifest = (apiVersion, kind, metadata, rest = {}) => ({ apiVersion, kind, metadata, ...rest });
export const configMap = (metadata) => manifest('v1', 'ConfigMap', metadata);

/** An operator's whole bundle, under names of its own, in the order in which it can be applied. */
export function newInstallation(plane) {
  const kube = kubeOf(plane);
  const namespace = `op${randomBytes(4).toString('hex')}`;
  const group = `${namespace}.example.com`;
  const labels = { app: 'operator' };
  const crd = crdFor(group);
  const widget = (name, where = namespace) =>
    manifest(`${group}/v1`, 'Widget', { namespace: where, name, finalizers: [OPERATORS_FINALIZER] });
  const deployment = manifest(
    'apps/v1',
    'Deployment',
    { namespace, name: 'operator' },
    {
      spec: {
        selector: { matchLabels: labels },
        template: { metadata: { labels }, spec: { containers: [{ name: 'operator', image: 'operator' }] } },
      },
    },
  );
  const role = manifest('rbac.authorization.k8s.io/v1', 'ClusterRole', { name: namespace });
  const manifests = [
    manifest('v1', 'Namespace', { name: namespace }),
    crd,
    role,
    manifest('v1', 'ServiceAccount', { namespace, name: 'operator' }),
    deployment,
    manifest('admissionregistration.k8s.io/v1', 'ValidatingWebhookConfiguration', { name: namespace }),
    widget('first'),
    widget('second'),
  ];
  const isThere = async (each) => (await plane.request('GET', pathOf(each))).status === 200;

  /** It clears its finalizer, but only for as long as its Deployment and its role exist. */
  async function operate(signal) {
    for (; !signal.aborted; await setTimeout(250)) {
      const { status, body } = await plane.request('GET', `/apis/${group}/v1/widgets`);
      const leaving = (body?.items ?? []).filter(({ metadata }) => metadata.deletionTimestamp);
      if (status === 404 || (leaving.length > 0 && !((await isThere(deployment)) && (await isThere(role)))))
        return;
      for (const each of leaving)
        await plane.request('PATCH', pathOf(each), { metadata: { finalizers: null } });
    }
  }

  return {
    ...{ namespace, group, crd, deployment, widget, manifests },
    async install() {
      const made = [];
      for (const each of manifests) made.push(await (each === crd ? kube.define(each) : kube.apply(each)));
      return made;
    },
    startOperator() {
      const stop = new AbortController();
      const running = operate(stop.signal);
      onTestFinished(() => Promise.all([stop.abort(), running]));
    },
    /** The kinds of those that still exist. */
    async remaining() {
      const there = await Promise.all(manifests.map(isThere));
      return manifests.filter((_, index) => there[index]).map(({ kind }) => kind);
    },
  };
}
