import { readFileSync } from 'node:fs';
import { Given } from '../../../test/support/given.ts';
import { testVerdicts } from '../../../test/support/verdict-table.ts';
import { readRuleFiles } from '../src/rules/rule-file.ts';

function under(file) {
  const [{ spec }] = readRuleFiles([
    { file, text: readFileSync(`examples/rules/${file}.yaml`, 'utf8') },
  ]).rules;
  return new Given(spec).watch(...spec.match.kinds);
}
const OWNED = {
  ownerReferences: [{ apiVersion: 'batch/v1', kind: 'CronJob', name: 'c', uid: 'c', controller: true }],
};
const job = (status) =>
  under('finished-jobs')
    .see('Job', { uid: 'd', name: 'd', namespace: 'a', ...OWNED }, { status })
    .after(700_000);
const secret = (annotations) =>
  under('copied-secrets')
    .see('Secret', { uid: 'o', name: 'tls', namespace: 'certs' })
    .see(
      'Secret',
      { uid: 'd', name: 'tls', namespace: 'a', annotations },
      { data: { key: 'c2VjcmV0LWtleQ==' } },
    )
    .gone('o');
const preview = (name) =>
  under('preview-environments')
    .see('Namespace', { uid: 'd', name, annotations: { 'sexton.dev/ttl': '3d' } })
    .plan()
    .after(300_000);

testVerdicts({
  'the examples, on': [
    [
      'a Job that failed',
      job({ conditions: [{ type: 'Failed', status: 'True', lastTransitionTime: '2030-01-01T00:00:00Z' }] }),
      'dry-run expired',
    ],
    ['a Job that runs', job({ active: 1 }), 'nothing'],
    ['a copied Secret', secret({ 'example.com/copied-from': 'certs/tls' }), 'wait grace'],
    ['another Secret', secret(undefined), 'nothing'],
    ['a preview', preview('preview-42'), 'dry-run expired'],
    ['another Namespace', preview('shop'), 'nothing'],
  ],
});
