import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { parse, parseAllDocuments } from 'yaml';
import { createProgram } from '../../services/cli/src/program.ts';
import { execute, programsOf } from '../support/programs.ts';
import { temporaryFolder } from '../support/scene.ts';

const { helm } = await programsOf('helm');
const POSTGRES = { postgres: { secret: 'db' } };

async function render(values) {
  const text = await execute(helm, ['template', 'sexton', 'infra/chart', '--values', '-'], {
    env: { HOME: temporaryFolder() },
    input: JSON.stringify(values),
  });
  const objects = parseAllDocuments(text)
    .map((document) => document.toJS())
    .filter(Boolean);
  return (kind) => objects.filter((object) => object.kind === kind);
}

test.each([
  [{ rbac: { finalize: ['namespaces'] } }, 'rbac.finalize needs postgres.secret'],
  [{ ...POSTGRES, rbac: { delete: ['*'] } }, /rbac.delete/],
  [{ ...POSTGRES, rbac: { delete: ['deployments'] } }, 'Write the plural with its group'],
  [{ ...POSTGRES, rbac: { delete: ['secrets'] } }, 'set readSecrets too'],
  [{ ...POSTGRES, rbac: { create: false, delete: ['pods'] } }, 'would grant nothing'],
  [{ redis: { secret: 'redis' } }, 'need postgres.secret'],
  [{ monitoring: { alerts: true } }, 'needs monitoring.serviceMonitor'],
  [{ controllers: { files: { 'a.ts': '' } } }, 'needs controllers.load'],
  [{ controllers: { load: ['a.ts'] } }, 'not in controllers.files'],
  [{ retian: '1d' }, 'retian'],
  [{ retain: 'a while' }, 'retain'],
  [{ image: { tag: 1234567 } }, 'in quotes'],
  [{ retain: '0d' }, 'leave it empty'],
])('%j is refused', (values, cause) => expect(render(values)).rejects.toThrow(cause));

test('the one pod with the embedded store can be given the right to delete', async () => {
  const roles = (await render({ rbac: { delete: ['configmaps'] } }))('ClusterRole');
  const deletable = roles.flatMap(({ rules }) => rules).filter(({ verbs }) => verbs.includes('delete'));
  expect(deletable).toMatchObject([{ resources: ['configmaps'] }]);
});

test('controllers reach every role but the API, and their triggers can be given a status', async () => {
  const files = { 'a.ts': 'export default "{{ é }}";\n', 'helper.ts': '' };
  const all = await render({
    ...POSTGRES,
    redis: { secret: 'redis' },
    controllers: { files, load: ['a.ts', '/opt/b.js'] },
    rbac: { status: ['websites.example.com'] },
  });
  const { metadata, data } = all('ConfigMap').find((each) => each.metadata.name === 'sexton-controllers');
  expect(data).toEqual(files);
  for (const { metadata: own, spec } of all('Deployment')) {
    const { containers, volumes } = spec.template.spec;
    const [{ args, volumeMounts }] = containers;
    const found = [
      ...args.filter((each) => each.startsWith('--controller')),
      ...volumeMounts.flatMap(({ name, mountPath }) => (name === 'controllers' ? mountPath : [])),
      ...volumes.flatMap(({ name, configMap }) => (name === 'controllers' ? configMap.name : [])),
    ];
    const folder = '/etc/sexton/controllers';
    const wanted = [`--controller=${folder}/a.ts`, '--controller=/opt/b.js', folder, metadata.name];
    expect(found).toEqual(own.name.endsWith('api') ? [] : wanted);
  }
  expect(all('ClusterRole').flatMap(({ rules }) => rules)).toContainEqual({
    apiGroups: ['example.com'],
    resources: ['websites/status'],
    verbs: ['patch'],
  });
});

test('the image can be pinned by its digest', async () => {
  const digest = `sha256:${'a'.repeat(64)}`;
  const [{ spec }] = (await render({ image: { tag: '0123456', digest } }))('Deployment');
  expect(spec.template.spec.containers[0].image).toBe(`sexton:0123456@${digest}`);
});

test('by default it is one pod with a volume, that prunes, and may write only the status of rules', async () => {
  const all = await render({});
  expect(all('Deployment')).toMatchObject([{ spec: { replicas: 1, strategy: { type: 'Recreate' } } }]);
  expect(all('Deployment')[0].spec.template.spec.containers[0].args).toContain('--retain=14d');
  expect(all('PersistentVolumeClaim')).toHaveLength(1);
  const writes = all('ClusterRole')
    .flatMap(({ rules }) => rules)
    .filter(({ verbs }) => verbs.some((verb) => !['get', 'list', 'watch'].includes(verb)));
  expect(writes.flatMap(({ resources }) => resources)).toEqual([
    'cleanuprules/status',
    'generaterules/status',
  ]);
});

test('with everything on, each role has a standby and a budget, and takes only flags and mounts that exist', async () => {
  const all = await render({
    ...parse(readFileSync('examples/production/values.yaml', 'utf8')),
    ...{
      watch: ['pods'],
      redact: ['ConfigMap:data.password'],
      protect: ['ns/prod-*'],
      unprotect: ['ns/kube-x'],
    },
    ...{ tls: { secret: 'tls' }, audit: { secret: 'audit' }, networkPolicy: { enabled: true } },
    monitoring: {
      serviceMonitor: true,
      alerts: true,
      dashboard: true,
      runbookUrl: 'https://example.com/runbook',
    },
  });
  const flags = createProgram('sexton', () => {})
    .commands.find((command) => command.name() === 'run')
    .options.flatMap(({ long, envVar }) => [long, envVar]);
  expect([all('Deployment').length, all('PodDisruptionBudget').length]).toEqual([4, 4]);
  for (const { spec } of all('Deployment')) {
    const {
      containers: [{ args, env, volumeMounts }],
      volumes,
    } = spec.template.spec;
    expect(spec.replicas).toBe(2);
    expect(all('PodDisruptionBudget').map((budget) => budget.spec.selector)).toContainEqual(spec.selector);
    expect(flags).toEqual(
      expect.arrayContaining([
        ...args.slice(1).map((arg) => arg.split('=')[0]),
        ...env.map(({ name }) => name),
      ]),
    );
    expect(volumeMounts.map(({ name }) => name).sort()).toEqual(volumes.map(({ name }) => name).sort());
  }
  const [{ spec: monitor }] = all('ServiceMonitor');
  expect(all('Service').find(({ spec }) => spec.clusterIP === 'None').metadata.labels).toMatchObject({
    ...monitor.selector.matchLabels,
    [monitor.jobLabel]: 'sexton',
  });
  expect(all('PrometheusRule')[0].spec.groups[0].rules[0].annotations.runbook_url).toBe(
    'https://example.com/runbook#sextondown',
  );
  expect(JSON.parse(all('ConfigMap')[0].data['sexton.json']).title).toBe('Sexton');
});

test("the chart has the package's version", () => {
  const { version } = JSON.parse(readFileSync('package.json', 'utf8'));
  expect(parse(readFileSync('infra/chart/Chart.yaml', 'utf8'))).toMatchObject({
    version,
    appVersion: version,
  });
});
