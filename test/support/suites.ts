/** Every suite, its files, and the programs without which it cannot run. */
export const SUITES = [
  { name: 'unit', include: ['{packages,services}/*/test/**/*.test.ts'], needs: [] },
  { name: 'offline', include: ['test/offline/*.test.ts'], needs: [] },
  {
    name: 'compatibility',
    include: ['test/compatibility/*.test.ts'],
    needs: ['postgres', 'postgres-client'],
  },
  { name: 'seeds', include: ['test/simulation/seeds/*.test.ts'], needs: [] },
  { name: 'simulation', include: ['test/simulation/*.test.ts'], needs: [] },
  {
    name: 'datastores',
    include: ['test/datastores/*.test.ts'],
    needs: ['pgbouncer', 'postgres', 'postgres-client', 'valkey'],
  },
  {
    name: 'e2e',
    include: ['test/e2e/*.test.ts'],
    needs: [
      'control-plane',
      'controllers',
      'etcdctl',
      'helm',
      'kubectl',
      'postgres',
      'postgres-client',
      'scheduler',
      'valkey',
    ],
  },
  {
    name: 'shipping',
    include: ['test/shipping/*.test.ts'],
    needs: ['control-plane', 'postgres', 'valkey', 'helm', 'kubectl', 'actionlint', 'promtool'],
  },
  {
    name: 'browser',
    include: ['test/browser/*.test.ts'],
    needs: ['chromium', 'control-plane', 'controllers', 'nginx', 'postgres', 'valkey'],
  },
] as const;
