/** The import rules that docs/architecture.md describes. They apply to source, not to tests. */
module.exports = {
  forbidden: [
    { name: 'no-cycles', severity: 'error', from: {}, to: { circular: true } },
    {
      name: 'packages-import-only-core',
      severity: 'error',
      from: { path: '^packages/([^/]+)/' },
      to: { path: '^(packages|services)/', pathNot: ['^packages/$1/', '^packages/core/src/index\\.ts$'] },
    },
    {
      name: 'core-does-no-io',
      severity: 'error',
      from: { path: '^packages/core/' },
      to: { dependencyTypes: ['core'], pathNot: '^(node:)?(crypto|events)$' },
    },
    {
      name: 'services-meet-only-through-ports',
      severity: 'error',
      from: { path: '^services/([^/]+)/', pathNot: '^services/cli/' },
      to: {
        path: '^(packages|services)/',
        pathNot: ['^services/$1/', '^packages/(core|audit)/src/index\\.ts$'],
      },
    },
    {
      name: 'console-knows-only-the-api',
      severity: 'error',
      from: { path: '^services/console/src/' },
      to: { path: '^packages/', dependencyTypesNot: ['type-only'] },
    },
  ],
  options: {
    exclude: '^(packages|services)/[^/]+/test/',
    doNotFollow: 'node_modules',
    tsPreCompilationDeps: true,
    enhancedResolveOptions: { exportsFields: ['exports'], conditionNames: ['import', 'node', 'default'] },
  },
};
