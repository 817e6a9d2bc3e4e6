import { Executor } from '@sexton/engine';
import { openExportFile } from '@sexton/host';
import { DEFAULT_PROTECTION } from '@sexton/model';
import { queriesOn } from '@sexton/protocol';
import { InProcessQueue } from '@sexton/queue';
import { prune } from '@sexton/retention';
import { ApiServer, ProcessClock, Random, simulatedCluster, Timeline, Weather } from '@sexton/simulator';
import { WHOLE } from '@sexton/state';
import { replay } from '@sexton/verify';
import { expect, test } from 'vitest';
import { MemoryDatabase } from '../../packages/store/src/memory/memory-store.ts';
import { runEngine } from '../../services/cli/src/wiring/engine.ts';
import { PASSWORD } from '../compatibility/verdicts/cases.ts';
import { storeOn } from './forgery.ts';
import { KINDS } from './kinds.ts';

const RELEASED_LOG = 'test/compatibility/verdicts/1.sexton';
const WATCHED = ['ConfigMap', 'ServiceAccount', 'PersistentVolumeClaim'];
const ignore = () => {};
const rowsIn = ({ tables }, table) => [...tables.partitions(table).values()].flat();

/** A cluster with the objects that a log saw last, at the same versions, so that only a new reading of them is news. */
function clusterOf(database, timeline, onDelete) {
  const server = new ApiServer(() => timeline.now(), KINDS);
  const living = rowsIn(database, 'objects').filter(({ goneAt }) => !goneAt);
  const objects = living.map(({ kind, namespace, name, uid }) => [
    `${kind}/${namespace}/${name}`,
    JSON.parse(database.tables.rows('bodies', uid)[0].body),
  ]);
  server.restore({ objects, revision: 1_000_000 });
  const random = new Random(1);
  const weather = new Weather(random, true);
  const cluster = simulatedCluster(
    {
      server,
      timeline,
      weather,
      random,
      onSend: (_process, effect, target) => effect === 'delete' && onDelete(target),
    },
    new ProcessClock(timeline),
  );
  const kinds = database.tables.rows('kinds', WHOLE);
  return { ...cluster, discover: async () => ({ type: 'discovered', kinds, failures: [] }) };
}

test.each([
  ['watched', [...WATCHED, 'PersistentVolume']],
  ['listed', WATCHED],
])("the first release's owed deletions are decided again, with volumes %s", async (_, watch) => {
  const [database, deleted] = [new MemoryDatabase(), []];
  const { header, chunks } = await openExportFile(RELEASED_LOG, 'log', 'Reading');
  await storeOn(database).load(header.head, chunks);
  // Straight after the release has stopped, its reads and lists are still young enough to act on.
  const timeline = new Timeline(database.log.at(-1).at);
  const clock = new ProcessClock(timeline);
  const store = storeOn(database, clock);
  const owed = rowsIn(database, 'verdicts').filter(({ action }) => action === 'delete');
  expect(owed).toHaveLength(8);

  // A template with a password in it is refused now, so the operator has taken that rule out.
  const rules = rowsIn(database, 'rules').flatMap(({ name, spec, removed }) =>
    removed || name === 'secret-shapes' ? [] : { name, spec, file: 'rules.json' },
  );
  const files = { rules, errors: [] };
  const config = {
    fileRules: () => files,
    protection: DEFAULT_PROTECTION,
    ...{ watch, ignore: [], namespaces: [], redactedFields: [], watchTimeoutMs: 15_000 },
  };
  const ports = {
    cluster: clusterOf(database, timeline, ({ namespace, name }) => deleted.push(`${namespace}/${name}`)),
    store,
    queue: new InProcessQueue(),
    runtime: { clock, random: new Random(1).next, logger: { debug: ignore, info: ignore, warn: ignore } },
  };
  const executorOn = (given) => new Executor({ ...given, cluster: ports.cluster }, ports.cluster);
  const stop = new AbortController();
  const running = runEngine(
    { roles: ['watcher', 'planner', 'worker'], config, qps: 50, executorOn, ...ports },
    stop.signal,
  );
  await timeline.advance(20_000);

  expect(deleted.sort()).toEqual([
    'done/kyverno-intent-clone',
    'owed/kyverno-intent-clone',
    'owed/limiting-marks-orphan',
    'owed/plain',
  ]);
  const answers = queriesOn(store, clock);
  const { items } = await answers.deletions({ namespace: 'owed' });
  expect(Object.fromEntries(items.map(({ name, reason }) => [name, reason]))).toMatchObject({
    'cel-work': 'condition-error',
    'implicit-dependents': 'takes-protected',
    'in-grace': 'grace',
    'kyverno-intent': 'orphan-intended',
    'limiting-marks': 'keep',
    'limiting-marks-owner': 'takes-protected',
    'restored-after-trigger': 'restored-from-backup',
  });
  expect(await answers.status()).toMatchObject({ problems: [], paused: null });

  expect(JSON.stringify(database.log).includes(PASSWORD)).toBe(true);
  for (const object of ['cm/in-grace', 'cm/plain'])
    expect(JSON.stringify(await answers.history({ object, namespace: 'owed' }))).not.toContain(PASSWORD);

  stop.abort();
  await Promise.all([running, timeline.advance(10_000)]);
  expect(await replay(store)).toMatchObject({ mismatches: [], chainIntact: true });
  expect(await store.rebuild()).toMatchObject({ changed: [] });

  // A deleted object keeps its last body for a day.
  await timeline.advance(2 * 86_400_000);
  await prune(store, clock, timeline.now(), null);
  expect(JSON.stringify([database.log, database.parts]).includes(PASSWORD)).toBe(false);
  expect(await answers.why({ object: 'cm/in-grace', namespace: 'owed' })).toMatchObject({ reason: 'grace' });
  expect(await replay(store)).toMatchObject({ mismatches: [], chainIntact: true });
});
