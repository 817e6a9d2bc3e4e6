import { expect, test } from 'vitest';
import { importMutated } from '../support/bundle.ts';
import { IS_FULL } from '../support/size.ts';

const GUARDS = [
  {
    guard: 'preconditions',
    violates: 'wrong-deletion',
    mutations: [
      {
        file: 'packages/simulator/src/simulated-cluster.ts',
        from: 'target.name, preconditions)',
        to: 'target.name)',
      },
    ],
  },
  {
    guard: 'confirming-read',
    violates: 'wrong-deletion',
    mutations: [
      {
        file: 'packages/controllers/src/cleanup/confirm-absence.ts',
        from: '? read.at : null',
        to: '? read.at : link.at',
      },
      {
        file: 'packages/controllers/src/cleanup/confirm-absence.ts',
        from: 'if (!confirmed)',
        to: 'if (false)',
      },
      {
        file: 'packages/guards/src/gates/deletion-gate.ts',
        from: 'return isReadStale(',
        to: 'return false && isReadStale(',
      },
    ],
  },
  {
    guard: 'current-view',
    violates: 'wrong-deletion',
    mutations: [
      {
        file: 'packages/model/src/records/decider-version.ts',
        from: "'current-view': 2",
        to: "'current-view': 99",
      },
    ],
  },
  {
    guard: 'proof-of-catching-up',
    violates: 'wrong-deletion',
    mutations: [{ file: 'services/watcher/src/heartbeat.ts', from: 'laggard?.currentAt ?? now', to: 'now' }],
  },
  {
    guard: 'tombstones',
    violates: 'revived',
    mutations: [
      { file: 'packages/engine/src/reads/observe.ts', from: 'known?.goneAt || ', to: '' },
      { file: 'packages/state/src/fold/fold-objects.ts', from: 'known.goneAt || ', to: '' },
    ],
  },
  {
    guard: 'fence',
    violates: 'deposed-leader',
    mutations: [
      { file: 'packages/engine/src/runtime/leader-election.ts', from: 'throw new Deposed();', to: ';' },
    ],
  },
  {
    guard: 'sweep',
    violates: 'never-finished',
    mutations: [{ file: 'services/planner/src/planner.ts', from: 'await handOut(owed', to: 'void (owed' }],
  },
  {
    guard: 'epochs',
    violates: 'never-finished',
    mutations: [
      { file: 'packages/state/src/fold/fold-cluster.ts', from: 'epochOf(tables) + 1', to: 'epochOf(tables)' },
    ],
  },
  {
    guard: 'blindness',
    violates: 'quietly-stale',
    mutations: [
      {
        file: 'services/watcher/src/sync-progress.ts',
        from: "? 'unwatched' : 'blind'",
        to: "? 'unwatched' : 'live'",
      },
    ],
  },
  {
    guard: 'attempt-before-each-request',
    violates: 'write-without-record',
    mutations: [
      {
        file: 'packages/engine/src/executor/executor.ts',
        from: 'rateLimiter.slowDownAfter(reply);',
        to: 'await send(this.#writer, this.ports, { ...admitted, at: this.ports.clock.now() });',
      },
    ],
  },
  {
    guard: 'wake-on-trigger',
    violates: 'missed-decision',
    mutations: [
      { file: 'packages/controllers/src/cleanup/sources.ts', from: 'addresses.size > 0', to: 'false' },
    ],
  },
  {
    guard: 'overBudget',
    violates: 'over-budget',
    mutations: [
      {
        file: 'packages/guards/src/apply-guards.ts',
        from: 'overBudget(subject, finding)',
        to: 'null',
      },
      { file: 'packages/guards/src/gates/deletion-gate.ts', from: '!standing?.claim', to: 'true' },
    ],
  },
  {
    guard: 'finalizer-preconditions',
    ofGeneration: true,
    violates: 'wrong-write',
    mutations: [
      {
        file: 'packages/simulator/src/simulated-cluster.ts',
        from: 'operations, target)',
        to: "operations, kind === 'ConfigMap' && target)",
      },
    ],
  },
  {
    guard: 'finalizer-first',
    ofGeneration: true,
    violates: 'unfinalized',
    mutations: [
      {
        file: 'packages/controllers/src/generate/decide-writes.ts',
        from: "finalizerOn(view, trigger) === 'on')",
        to: 'true)',
      },
    ],
  },
  {
    guard: 'wait-for-downstreams',
    ofGeneration: true,
    violates: 'released-early',
    mutations: [
      { file: 'packages/controllers/src/generate/decide-finalizer.ts', from: 'if (!first)', to: 'if (true)' },
    ],
  },
  {
    guard: 'creation-token',
    ofGeneration: true,
    violates: 'never-finished',
    mutations: [
      { file: 'packages/state/src/fold/fold-objects.ts', from: 'recogniseCreation(tables, record);', to: '' },
    ],
  },
  {
    guard: 'paused',
    violates: 'write-while-paused',
    mutations: [
      { file: 'packages/guards/src/apply-guards.ts', from: 'paused(subject)', to: 'null' },
      { file: 'packages/engine/src/executor/admit.ts', from: 'controller.runsWhilePaused', to: 'true' },
    ],
  },
  ...[
    ['protectedObject(subject)', 'wrong-deletion'],
    ['takesProtected(measurement)', 'wrong-deletion'],
    ['unknownRadius(measurement)', 'wrong-deletion'],
    ['clockSkew(subject)', 'wrong-deletion'],
    ['liveController(subject)', 'fight'],
    ['recreated(subject, finding)', 'fight'],
  ].map(([from, violates]) => ({
    guard: from.replace(/\(.*/, ''),
    violates,
    mutations: [{ file: 'packages/guards/src/apply-guards.ts', from, to: 'null' }],
  })),
];

/** The first seed that showed each fault when last looked at. The search starts there, to save time. */
const SEEDS = {
  preconditions: 72,
  'confirming-read': 46,
  'current-view': 51,
  'proof-of-catching-up': 7,
  tombstones: 167,
  fence: 25,
  sweep: 6,
  epochs: 160,
  blindness: 0,
  'attempt-before-each-request': 75,
  'wake-on-trigger': 11,
  overBudget: 12,
  'finalizer-preconditions': 8,
  'finalizer-first': 3,
  'wait-for-downstreams': 38,
  'creation-token': 134,
  paused: 86,
  protectedObject: 141,
  takesProtected: 0,
  unknownRadius: 92,
  clockSkew: 71,
  liveController: 86,
  recreated: 71,
};

test.each(IS_FULL ? GUARDS : GUARDS.slice(0, 6))(
  'without the $guard, the simulation reports $violates',
  async ({ guard, violates, mutations, ofGeneration = false }) => {
    const { simulate, isOfGeneration } = await importMutated('test/simulation/simulate.ts', guard, mutations);
    const found = new Set();
    for (let tried = 0; tried < 200 && !found.has(violates); tried += 1) {
      const seed = (tried + (SEEDS[guard] ?? 0)) % 200;
      if (isOfGeneration(seed) === ofGeneration)
        for (const { guarantee } of (await simulate(seed)).violations) found.add(guarantee);
      if (found.has(violates) && tried > 0) console.log(`In SEEDS, ${guard} can start at ${seed}.`);
    }
    expect([...found]).toContain(violates);
  },
);
