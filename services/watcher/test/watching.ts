import { decodeRecord } from '@sexton/model';
import { ProcessClock, Timeline } from '@sexton/simulator';
import { epochOf } from '@sexton/state';
import pLimit from 'p-limit';
import { onTestFinished, vi } from 'vitest';
import { MemoryStore } from '../../../packages/store/src/memory/memory-store.ts';
import { ShortWatchMode } from '../src/short-watch-mode.ts';

const INFO = {
  kind: 'ConfigMap',
  version: 'v1',
  plural: 'configmaps',
  namespaced: true,
  shortNames: [],
  verbs: ['list', 'watch'],
};

export const SCOPE = { info: INFO, namespace: '', optional: false, redactedFields: [] };

export function configMap(name: string, version: number) {
  return { metadata: { namespace: 'apps', name, uid: name, resourceVersion: String(version) } };
}

export function page(version: number | '', objects = [], continueToken?: string) {
  return { type: 'page', resourceVersion: String(version), objects, continueToken };
}

export function failed(reason: string) {
  return { type: 'failed', reason, message: 'No.' };
}

/**
 * What one part of the watcher needs around it: a memory store, simulated time, and a cluster of mocks.
 * Unless a test says otherwise, the cluster is empty at version 10, and each watch is silent until its time limit.
 */
export async function watching() {
  const timeline = new Timeline();
  const clock = new ProcessClock(timeline);
  const store = new MemoryStore({ build: 'test', process: 'test' }, clock);
  const stop = new AbortController();
  onTestFinished(() => stop.abort());
  await store.append((log) => {
    log.add({ type: 'cluster-pinned', uid: 'c', authority: 'a', server: 's' });
    log.add({ type: 'leader-elected', role: 'watcher' });
    log.add({ type: 'kind-discovered', ...INFO });
  });

  /** A watch that sends these events at once, and then ends on time. */
  const watchOf =
    (...events) =>
    async (_info, { timeoutMs }, signal) => ({
      type: 'open',
      close() {},
      async next() {
        if (events.length > 0) return { type: 'events', events: events.splice(0) };
        await clock.sleep(timeoutMs, signal);
        return signal.aborted ? failed('no-reply') : { type: 'ended' };
      },
    });
  const cluster = { list: vi.fn(async () => page(10)), watch: vi.fn(watchOf()), get: vi.fn() };
  const select = (table) => store.read((snapshot) => snapshot.select(table));
  const context = {
    cluster,
    store,
    config: { watchTimeoutMs: 30_000, fileRules: () => ({ rules: [], errors: [] }) },
    runtime: { clock, random: () => 0.5, logger: { debug() {}, info() {}, warn: vi.fn() } },
    epoch: await store.read((snapshot) => snapshot.evaluate(epochOf)),
    lists: pLimit(1),
    shortWatchMode: new ShortWatchMode(),
    append: (work) => store.append(work),
    verifyCluster: vi.fn(async () => null),
    notifyChange() {},
  };

  return {
    context,
    cluster,
    timeline,
    signal: stop.signal,
    watchOf,
    entries: async (type) =>
      (await store.records({ type, limit: 1000 })).map((record) => decodeRecord(record).entry),
    existing: async () =>
      (await select('objects')).flatMap(({ name, goneAt }) => (goneAt ? [] : name)).sort(),
    coverage: async () => (await select('coverage'))[0],
    cursor: async () => (await store.read((snapshot) => snapshot.cursors()))[0],
  };
}
