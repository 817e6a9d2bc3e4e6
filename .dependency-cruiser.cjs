/** Each package may import those before it, through their index. docs/reference/code-map.md says what each holds. */
const LAYERS = [
  'model',
  'sealing',
  'state',
  'guards',
  'engine',
  'log',
  'controllers',
  'queries',
  'verify',
  'controls',
  'retention',
  'protocol',
];
const ADAPTERS = ['host', 'store', 'queue', 'kube', 'loader', 'sandbox'];
const PURE = '^packages/(model|state|guards|controllers)/';

/** What the console shares with the command. It bundles these, so they import only types. */
const SHARED = '^packages/(state/src/labels|queries/src/(shell-word|stuck/chain-starts))\\.ts$';

const indexOf = (names) => `^packages/(${names.join('|')})/src/index\\.ts$`;
const mayImport = (name, from, allowed) => ({
  name,
  severity: 'error',
  from,
  to: { path: '^(packages|services)/', pathNot: ['^$1/', ...allowed] },
});

/** The import rules. They apply to source, not to tests. */
module.exports = {
  forbidden: [
    { name: 'no-cycles', severity: 'error', from: {}, to: { circular: true } },
    ...LAYERS.map((layer, index) =>
      mayImport(`${layer}-imports-only-earlier-packages`, { path: `^(packages/${layer})/` }, [
        indexOf(LAYERS.slice(0, index)),
      ]),
    ),
    mayImport('adapters-know-no-controller', { path: `^(packages/(?:${ADAPTERS.join('|')}))/` }, [
      indexOf(LAYERS.slice(0, LAYERS.indexOf('controllers'))),
      indexOf(['host']),
    ]),
    mayImport('simulator-knows-no-controller', { path: '^(packages/simulator)/' }, [
      indexOf(['model', 'engine', 'store', 'queue']),
    ]),
    mayImport('sdk-knows-no-service', { path: '^(packages/sdk)/' }, [indexOf([...LAYERS, ...ADAPTERS])]),
    mayImport('services-meet-only-through-ports', { path: '^(services/[^/]+)/', pathNot: '^services/cli/' }, [
      indexOf(LAYERS),
      SHARED,
    ]),
    {
      name: 'one-file-connects-and-gives-the-writer-to-the-executor',
      severity: 'error',
      from: { pathNot: '^services/cli/src/wiring/open-cluster\\.ts$' },
      to: { path: '^packages/kube/src/connect\\.ts$' },
    },
    {
      name: 'only-connect-makes-a-writer',
      severity: 'error',
      from: { pathNot: '^packages/kube/src/connect\\.ts$' },
      to: { path: '^packages/kube/src/http-writer\\.ts$' },
    },
    {
      name: 'only-the-executor-sends',
      severity: 'error',
      from: { pathNot: '^packages/engine/src/executor/executor\\.ts$' },
      to: { path: '^packages/engine/src/executor/send\\.ts$' },
    },
    {
      name: 'only-the-executor-calls',
      severity: 'error',
      from: { pathNot: '^packages/engine/src/executor/send\\.ts$' },
      to: { path: '^packages/engine/src/executor/send-call\\.ts$' },
    },
    {
      name: 'no-other-way-to-the-api-server',
      severity: 'error',
      from: { pathNot: '^packages/kube/src/(connect|discover|reply|watch-stream|http-\\w+)\\.ts$' },
      to: { path: '^packages/kube/src/transport\\.ts$' },
    },
    {
      name: 'no-controller-imports-another',
      severity: 'error',
      from: { path: '^packages/controllers/src/([^/]+)/' },
      to: { path: '^packages/controllers/src/', pathNot: '^packages/controllers/src/($1|desired-state)/' },
    },
    {
      name: 'pure-packages-do-no-io',
      severity: 'error',
      from: { path: PURE },
      to: { dependencyTypes: ['core'], pathNot: '^(node:)?crypto$' },
    },
    {
      name: 'pure-packages-take-only-types-from-the-engine',
      severity: 'error',
      from: { path: PURE },
      to: { path: '^packages/(engine|log)/', dependencyTypesNot: ['type-only'] },
    },
    {
      name: 'console-knows-only-the-api',
      severity: 'error',
      from: { path: '^services/console/src/' },
      to: { path: '^packages/', pathNot: SHARED, dependencyTypesNot: ['type-only'] },
    },
  ],
  options: {
    exclude: '^(packages|services)/[^/]+/test/',
    doNotFollow: 'node_modules',
    tsPreCompilationDeps: true,
    enhancedResolveOptions: { exportsFields: ['exports'], conditionNames: ['import', 'node', 'default'] },
  },
};
