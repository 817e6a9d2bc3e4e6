import { describe, expect, onTestFinished, test } from 'vitest';
import { useBrowser } from '../support/browser.ts';
import { GivenCascade } from '../support/given-cascade.ts';
import { useServers } from '../support/scene.ts';
import { serveLog } from '../support/served-log.ts';
import { IS_FULL } from '../support/size.ts';
import { newUndoScene, startAllControllers } from '../support/undo-scene.ts';
import { podSpec, podsOf, workload } from '../support/workloads.ts';

const openTab = useBrowser();

const LONG = 'checkout-of-the-european-storefront-7d947858f';
/** The tab's time zone is 5:30 ahead of UTC. */
const GAP = /after 1 Jan( 2030)? 05:30:00\s*by 1 Jan( 2030)? 05:40:00/;

async function openOn(given: GivenCascade) {
  return openTab(await serveLog((await given.save()).store, given.time));
}

const textsOf = (locator) =>
  locator
    .first()
    .waitFor()
    .then(() => locator.allInnerTexts());
/** The uids of the boxes that are gone, once the graph is there. */
const goneIn = (page) =>
  textsOf(page.locator('.graph li'))
    .then(() => page.locator('.graph [data-state=gone] .name').allTextContents())
    .then((names) => names.map((name) => name.split('-').at(-1)).sort());

test('a cascade that was found after a restart is told from its actor on, with the bounds of the gap', async () => {
  const given = new GivenCascade((uid) => `${LONG}-pod-${uid}`).restart();
  const beforeEvents = given.position;
  given.events({ a: 103, b: 104, rs: 102, web: 101 }).caughtUp();
  given.audit('alice', '2030-01-01T00:05:00.000Z', {
    apiGroup: 'apps',
    resource: 'deployments',
    name: `${LONG}-pod-web`,
  });
  const { page, press } = await openOn(given);

  await page.goto('/time-travel/web');
  expect(await page.locator('.caption').innerText()).toMatch(/^alice deleted Deployment/);
  expect(await page.locator('.now').innerText()).toContain('05:35:00');
  expect(await goneIn(page)).toEqual([]);
  await press(page.getByRole('slider'), 'ArrowRight');
  await expect.poll(() => goneIn(page)).toEqual(['web']);
  expect(await page.locator('.now').innerText()).toMatch(/between .*05:30:00.* and .*05:40:00/);
  expect(await page.locator('.graph path[data-standing=true]').count()).toBe(3);

  await page.goto('/why/a');
  const steps = await textsOf(page.locator('.step'));
  expect(steps.map((text) => GAP.test(text))).toEqual([false, true, true, true]);
  await page
    .locator('.evidence')
    .getByRole('link', { name: `#${beforeEvents + 1}` })
    .click();
  await expect.poll(() => goneIn(page)).toEqual(['a', 'rs', 'web']);
  await page.goto(`/time-travel/a?at=${beforeEvents}`);
  await expect.poll(() => goneIn(page)).toEqual([]);

  await page.goto('/deletions?open=web');
  const rows = (await textsOf(page.locator('tbody tr'))).slice(1);
  expect(rows.map((text) => /-pod-(\w+)/.exec(text)[1])).toEqual(['web', 'rs', 'a', 'b']);
  for (const text of rows) expect(text).toMatch(GAP);
});

test('in a foreground cascade the Pods go first, and a chain of five long names fits', async () => {
  const given = new GivenCascade((uid) => `${LONG}-pod-${uid}`);
  given.see('ConfigMap', {
    ...{ namespace: 'apps', name: LONG, uid: 'leaf' },
    ownerReferences: [{ apiVersion: 'v1', kind: 'Pod', name: `${LONG}-pod-a`, uid: 'a' }],
  });
  given
    .terminating('web', 101)
    .terminating('rs', 102)
    .events({ web: 107, rs: 106, b: 105, leaf: 104, a: 103 });
  const { page, see, expectAccessible } = await openOn(given);

  await page.goto('/deletions?open=web');
  expect((await textsOf(page.locator('tbody td:nth-child(3)'))).slice(1)).toEqual(
    [
      /^It went first, while ReplicaSet/,
      /^It went after Pod/,
      /^It went first, while ReplicaSet/,
      /^It went first, while Deployment/,
      /it waited for the others to go/,
    ].map((pattern) => expect.stringMatching(pattern)),
  );

  await page.goto('/why/leaf');
  await see('the dependents go first');
  const boxes = await page
    .locator('.step, .arrow')
    .evaluateAll((all) => all.map((each) => each.getBoundingClientRect().toJSON()));
  expect(boxes).toHaveLength(9);
  expect(boxes.filter((box, index) => box.left < (boxes[index - 1]?.right ?? 0) - 1)).toEqual([]);
  const clipped = await page
    .locator('.chain, .step, .step .name')
    .evaluateAll((all) =>
      all.filter((each) => each.scrollWidth > each.clientWidth).map((each) => each.textContent),
    );
  expect(clipped).toEqual([]);
  await expectAccessible();
});

describe.runIf(IS_FULL)('on a real control plane', () => {
  const servers = useServers();

  async function newWorkloadScene() {
    const controllers = await startAllControllers(servers.plane, '*,-nodelifecycle');
    onTestFinished(() => controllers.stop());
    const scene = await newUndoScene(servers);
    const start = () => scene.start({ rules: [], watch: 'po,rs,deploy,cm' });
    const deploy = async (name) => {
      const deployment = await scene.kube.apply(
        workload('Deployment', scene.namespace, name, { replicas: 2 }),
      );
      const pods = await podsOf(scene, `app=${name}`, 2);
      for (const pod of pods) await scene.until(pod, { state: 'alive' });
      return { deployment, pods };
    };
    return { ...scene, start, deploy };
  }

  /** The kinds of what went, in the order in which Time travel lists them. */
  async function endsIn(page, { metadata }) {
    await page.goto(`/time-travel/${metadata.uid}`);
    await page.getByRole('slider').press('End');
    const rows = await textsOf(page.locator('tbody tr'));
    return rows.flatMap((text) => /gone · (\w+)/.exec(text)?.[1] ?? []);
  }

  test('deletions made while Sexton was stopped are told in their true order', async () => {
    const { start, deploy, kube, owners, until, untilGone } = await newWorkloadScene();
    const sexton = await start();
    const { deployment, pods } = await deploy('checkout-of-the-european-storefront');
    const namespace = await kube.find('Namespace', undefined, owners);
    const content = await kube.create('ConfigMap', { namespace: owners, name: 'content' });
    await until(content, { state: 'alive' });
    await sexton.stop();
    for (const object of [deployment, namespace]) await kube.remove(object);
    for (const object of [...pods, namespace]) await expect.poll(() => kube.exists(object)).toBe(false);
    const { page } = await openTab((await start()).url);
    await untilGone(deployment, namespace, content, ...pods);

    expect(await endsIn(page, deployment)).toEqual(['Deployment', 'ReplicaSet', 'Pod', 'Pod']);
    expect(await page.locator('tbody .between').count()).toBeGreaterThanOrEqual(4);
    expect((await endsIn(page, namespace)).slice(-2)).toEqual(['ConfigMap', 'Namespace']);
  });

  test('Why shows a mechanism, a referrer and a blocker, and a foreground cascade ends with its owner', async () => {
    const { start, deploy, kube, kubectl, namespace, until, untilGone } = await newWorkloadScene();
    const { page, see, expectAccessible } = await openTab((await start()).url);
    const { deployment, pods } = await deploy('web');

    await kubectl(['patch', 'deploy/web', '-p', '{"spec":{"replicas":0}}']);
    await until(pods[0], { mechanism: 'scale-down' });
    await page.goto(`/why/${pods[0].metadata.uid}`);
    await see('Mechanism: A scale-down');
    await see('spec.replicas went from 2 to 0');
    await see('kubectl-patch (field manager)');
    await expectAccessible();

    await kubectl(['scale', 'deploy/web', '--replicas=2']);
    const [held] = await podsOf(
      { kube, namespace },
      'app=web',
      2,
      ({ metadata }) => !pods.some((pod) => pod.metadata.uid === metadata.uid),
    );
    await kube.patch(held, { metadata: { finalizers: ['example.com/hold'] } });
    await kubectl(['delete', 'deploy/web', '--cascade=foreground', '--wait=false']);
    await until(deployment, { blockers: [{ name: held.metadata.name }] });
    await page.goto(`/why/${deployment.metadata.uid}`);
    expect(await page.getByRole('region', { name: 'What keeps it from going' }).innerText()).toContain(
      'example.com/hold',
    );
    await expectAccessible();

    await kube.patch(held, { metadata: { finalizers: null } });
    await untilGone(deployment, held);
    await expect
      .poll(async () => (await endsIn(page, deployment)).slice(-3))
      .toEqual(['Pod', 'ReplicaSet', 'Deployment']);

    const used = await kube.create('ConfigMap', { namespace, name: 'settings' });
    const volumes = [{ name: 'settings', configMap: { name: 'settings' } }];
    await kube.create('Pod', { namespace, name: 'reader' }, { spec: podSpec('shop:1', { volumes }) });
    await until(used, { referrerCount: 1 });
    await page.goto(`/why/${used.metadata.uid}`);
    await page.getByRole('link', { name: `Pod ${namespace}/reader` }).waitFor();
  });
});
