import { setTimeout as sleep } from 'node:timers/promises';
import { crdFor, kubeOf, linkTo } from '../../support/kube.ts';
import { until } from '../driver.ts';
import { createBundles, createCases, installPolicy, RULES } from './cases.ts';

const WATCHED = '--watch=cm,sa,pvc,pv';

/** Has a release reach every verdict that has changed since. It ends running with no worker, and so with deletions owed. */
export async function playVerdicts({ plane, valkey }, driver) {
  const kube = kubeOf(plane);
  const { write, signIn, cli, start, stop, untilState, untilProblem, untilHealthy } = driver;
  const startWith = (rules, ...flags) => {
    write('rules.json', { kind: 'List', items: rules });
    return start(0, '--rules=rules.json', ...flags);
  };
  const untilAll = async (objects, state) => {
    for (const each of objects) await untilState(each, state);
  };
  const removeTrigger = async ({ trigger, doomed, createLatecomers }) => {
    await kube.remove(trigger);
    await untilState(trigger, 'observed');
    // The times of creation are whole seconds.
    await sleep(1100);
    return [...doomed, ...(await createLatecomers())];
  };

  // The objects are seen before a pruning, so that the verdicts rest on the release's snapshot too.
  signIn(plane.token);
  await installPolicy(kube);
  const [done, owed] = [await createCases(kube, 'done'), await createCases(kube, 'owed')];
  await startWith([], WATCHED);
  await untilHealthy();
  await stop();
  await cli('prune', '--before', '0s', '--yes');

  await startWith(RULES, WATCHED);
  await untilHealthy();
  await untilAll(await removeTrigger(done), 'deleted');
  await kube.create('ServiceAccount', { namespace: 'done', name: 'team', labels: { rule: 'generate' } });
  const generated = (name) => kube.find('ConfigMap', 'done', name);
  await until(async () => (await generated('secret-shapes')) && generated('rule-missing'));
  await untilState(await generated('rule-missing'), 'alive');

  for (const [name, items] of Object.entries(await createBundles(kube, 'shop'))) {
    write(`${name}.json`, { kind: 'List', items });
    const finalize = async (object) => {
      await until(
        async () => (await kube.find(object.kind, 'shop', object.metadata.name)).metadata.deletionTimestamp,
      );
      await kube.patch(object, { metadata: { finalizers: null } });
    };
    await Promise.all([
      cli('teardown', '-f', `${name}.json`, '--yes', '--skip-lists=*'),
      ...items.filter(({ metadata }) => metadata.finalizers).map(finalize),
    ]);
  }
  await stop();

  // A start with one rule missing, and with a kind that may be listed and not watched.
  await kube.define(crdFor('example.com'));
  const rights = [
    { apiGroups: ['*'], resources: ['*'], verbs: ['get', 'list'] },
    { apiGroups: ['', 'kyverno.io', 'apiextensions.k8s.io'], resources: ['*'], verbs: ['*'] },
  ];
  signIn((await kube.account('default', 'sexton', rights)).token);
  const remaining = RULES.filter(({ metadata }) => metadata.name !== 'rule-missing');
  await startWith(remaining, `${WATCHED},widgets`);
  await until(async () => !(await generated('rule-missing')));
  await untilProblem('kind-blind');
  const metadata = { namespace: 'done', name: 'blind-kinds-listed', labels: { rule: 'linked' } };
  await untilState(
    await kube.create('ConfigMap', { ...metadata, annotations: linkTo(done.trigger) }),
    'deleted',
  );
  await stop();

  signIn(plane.token);
  await startWith(remaining, WATCHED, '--roles=watcher,planner,api', `--redis=${valkey.url}`);
  await untilHealthy();
  await untilAll(await removeTrigger(owed), 'pending');
}
