import { readManifests } from '@sexton/controllers';
import { pinCluster, RateLimiter } from '@sexton/engine';
import { DEFAULT_PROTECTION } from '@sexton/model';
import { queriesOn } from '@sexton/protocol';
import { findFinalized, releaseFinalizersOf } from '@sexton/release';
import { applyRestoration } from '@sexton/restore';
import { prepare, readRelease, runTeardown } from '@sexton/teardown';
import { SERVICE_ACCOUNTS } from '../kinds.ts';

const by = { username: 'operator', via: 'store' };

/** Gives some work the ports and the executor that the command line would. The result is for `World.run`. */
const command = (name, work) => ({
  name,
  main({ cluster, store, executorOn, runtime: { clock, random } }, signal) {
    const ports = { cluster, store, clock, random, rateLimiter: new RateLimiter(clock, 50) };
    return work({ ...ports, executor: executorOn(ports) }, signal);
  },
});

/** `sexton teardown` of some objects. Its result is null if it could make no plan. */
export const teardownOf = ({ server }, items, timeoutMs = 120_000) =>
  command('teardown', async (ports, signal) => {
    const { cluster, store } = ports;
    const discovery = await cluster.discover(signal);
    if (discovery.type === 'failed') return null;
    const { manifests } = readManifests([{ file: 'f', text: JSON.stringify({ kind: 'List', items }) }]);
    const request = { manifests, discovery, namespace: { name: 'ops' }, protection: DEFAULT_PROTECTION };
    const preparation = await prepare(ports, store, request, signal);
    if (preparation.plan.steps.some(({ action }) => action === 'fail')) return null;
    const { uid } = server.get('Namespace', '', 'kube-system').metadata;
    await store.append((log) =>
      pinCluster(log, { uid, authority: cluster.authority, server: cluster.server }),
    );
    const options = { by, sources: ['f'], consent: 'shown', timeoutMs, onProgress() {} };
    return runTeardown(ports, preparation, options, signal);
  });

/** `sexton teardown --release NAME -n ops --dry-run`. Its result is the plan. */
export const planOfRelease = (name) =>
  command('teardown', async (ports, signal) => {
    const discovery = await ports.cluster.discover(signal);
    const { manifests } = await readRelease(ports, discovery, { namespace: 'ops', name }, signal);
    const namespace = { name: 'ops', isExplicit: true };
    const installations = [`helm:ops/${name}`];
    const request = { manifests, discovery, namespace, installations, protection: DEFAULT_PROTECTION };
    return (await prepare(ports, ports.store, request, signal)).plan;
  });

/** `sexton restore --apply --cascade` of some uids. */
export const restoreOf = (uids) =>
  command('restore', async ({ store, clock, executor }, signal) => {
    const items = [];
    for (const object of uids)
      items.push(...(await queriesOn(store, clock).restore({ object, cascade: true })).items);
    return applyRestoration(executor, items, { by, timeoutMs: 5000 }, signal);
  });

/** `sexton release-finalizers --kinds sa`. */
export const RELEASE = command('release', async ({ cluster, executor }, signal) => {
  const { found } = await findFinalized(cluster, [SERVICE_ACCOUNTS], signal);
  return releaseFinalizersOf(executor, found, by, signal);
});
