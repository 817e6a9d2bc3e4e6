import { defineResource } from '@sexton/loader';
import { Random } from '@sexton/simulator';
import { expect, test } from 'vitest';
import { given } from '../../../services/cli/src/library/testing.ts';
import { sized } from '../../support/size.ts';

const record = defineResource({ name: 'record', create() {}, update() {}, remove() {} });

/** Each App has a record for each of its hosts, and a ConfigMap for each record that exists, unless the switch is off. */
const controller = {
  name: 'apps',
  for: { kinds: ['App.example.com'] },
  makes: ['ConfigMap'],
  reads: ['ServiceAccount'],
  resources: [record],
  reconcile({ metadata: { name }, spec }, context) {
    const hosts = context.get('ServiceAccount', 'off') ? [] : Object.entries(spec.hosts);
    const made = hosts.flatMap(([slot]) => context.result(record, slot) ?? []);
    return {
      resources: Object.fromEntries(
        hosts.map(([slot, edition]) => [slot, record(`${name}-${slot}-${edition}`)]),
      ),
      objects: made.map((host) => ({ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: host } })),
      status: { made },
    };
  },
};

const OFF = { apiVersion: 'v1', kind: 'ServiceAccount', metadata: { name: 'off' } };
const appOf = (name, hosts) => ({
  apiVersion: 'example.com/v1',
  kind: 'App',
  metadata: { namespace: 'default', name },
  spec: { hosts },
});

test.each(Array.from({ length: sized(60) }, (_, seed) => seed))(
  'a controller ends with exactly what it wants, under the faults of seed %i',
  async (seed) => {
    const random = new Random(seed);
    const hosts = () =>
      Object.fromEntries(
        ['x', 'y'].flatMap((slot) => (random.chance(0.7) ? [[slot, random.between(1, 2)]] : [])),
      );
    const cluster = await given(controller, [appOf('a', hosts())], {
      seed,
      results: { record: (host) => host },
    });
    const changeOne = () => {
      const name = random.pick(['a', 'b']);
      if (random.chance(0.15))
        return cluster.get('sa', 'off') ? cluster.delete('sa', 'off') : cluster.apply(OFF);
      const current = cluster.get('App.example.com', name);
      return current && random.chance(0.4)
        ? cluster.delete('App.example.com', name, { force: random.chance(0.5) })
        : cluster.apply(appOf(name, hosts()));
    };
    for (let round = 0; round < 3; round += 1) {
      await changeOne();
      const apps = cluster.get('sa', 'off') ? [] : cluster.list('App.example.com');
      const wanted = apps
        .flatMap(({ metadata, spec }) =>
          Object.entries(spec.hosts).map((host) => [metadata.name, ...host].join('-')),
        )
        .sort();
      expect(cluster.problems).toEqual([]);
      expect(cluster.resources.map(({ input }) => input).sort()).toEqual(wanted);
      expect(
        cluster
          .list('ConfigMap')
          .map(({ metadata }) => metadata.name)
          .sort(),
      ).toEqual(wanted);
      expect(apps.flatMap(({ status }) => status.made).sort()).toEqual(wanted);
    }
  },
);
