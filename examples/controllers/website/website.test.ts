import assert from 'node:assert/strict';
import { test } from 'node:test';
import { given } from 'kube-sexton/testing';
import website from './website.js';

const shop = (host: string) => ({
  apiVersion: 'example.com/v1',
  kind: 'Website',
  metadata: { namespace: 'default', name: 'shop' },
  spec: { host, image: 'nginx' },
});
const results = { 'dns-record': ({ host }: { host: string }) => ({ host }) };

// With no seed nothing goes wrong. With one, replies are lost, watches lag, and processes are killed.
for (const seed of [undefined, 1, 2, 3]) {
  test(`a Website's record follows its host, and goes with it (seed: ${seed})`, async () => {
    const cluster = await given(website, [shop('shop.example.com')], { results, seed });
    assert.equal(cluster.get('Deployment.apps', 'shop')?.spec?.replicas, 1);

    await cluster.apply(shop('store.example.com'));
    assert.equal(cluster.get('Website.example.com', 'shop')?.status?.url, 'http://store.example.com');
    assert.equal(cluster.resources.length, 1);

    await cluster.delete('Website.example.com', 'shop', { force: true });
    assert.deepEqual([cluster.resources, cluster.list('Service'), cluster.problems], [[], [], []]);
  });
}
