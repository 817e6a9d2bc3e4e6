import { expect, test } from 'vitest';
import { GivenGeneration } from '../../../test/support/given-generation.ts';
import { GivenStore } from '../../../test/support/given-store.ts';
import { scanLog } from '../src/scan/scan.ts';
import { suggestRules } from '../src/scan/suggest.ts';

const scanOf = async (given: GivenStore) => (await scanLog((await given.save()).store, given.time, {})).items;

const JOB_ENDED = {
  spec: {},
  status: { conditions: [{ type: 'Complete', status: 'True', lastTransitionTime: '2030-01-01T00:00:00Z' }] },
};

test.each([
  ['Pod', { status: { phase: 'Succeeded' } }],
  ['Job.batch', JOB_ENDED],
])('the rule that is drafted for a finished %s spares what the scan passes over', async (kind, ended) => {
  const objects = {
    plain: [{}],
    labelled: [{ labels: { app: 'web' }, annotations: { note: 'x' } }],
    forever: [{ annotations: { 'janitor/ttl': 'forever' } }],
    'for-a-month': [{ labels: { 'sexton.dev/ttl': '30d' } }],
    owned: [{ ownerReferences: [{ apiVersion: 'v1', kind: 'ConfigMap', name: 'o', uid: 'o' }] }],
    ...(kind === 'Job.batch' && { 'own-ttl': [{}, { spec: { ttlSecondsAfterFinished: 2_592_000 } }] }),
  };
  const given = new GivenStore().watch(kind);
  for (const [name, [metadata, rest]] of Object.entries(objects))
    given.see(kind, { namespace: 'apps', name, uid: name, ...metadata }, { ...ended, ...rest });
  const items = await scanOf(given);
  expect(items.map(({ name }) => name)).toEqual(['labelled', 'plain']);

  given.rule(suggestRules(items)[0].spec).after(2 * 86_400);
  const matched = Object.keys(objects).filter((uid) => given.verdictOn(uid) !== 'nothing');
  expect(matched).toEqual(['plain', 'labelled']);
});

test('what a rule keeps in place is no leftover, until the rule lets it go', async () => {
  class Kept extends GivenGeneration {
    declare entries;
    override add(entry, body = null) {
      this.entries ??= [];
      this.entries.push({ entry, body, at: this.now });
      return super.add(entry, body);
    }
  }
  const namesIn = async ({ entries }) => {
    const given = Object.assign(new GivenStore(), { unsaved: [...entries] });
    return (await scanOf(given)).flatMap(({ kind, name }) => (kind === 'ConfigMap' ? name : []));
  };
  const kept = new Kept().inPlace();
  expect(await namesIn(kept)).toEqual([]);
  expect(await namesIn(kept.removeRule().plan())).toEqual(['d']);
});
