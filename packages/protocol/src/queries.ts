import { pipeline } from 'node:stream';
import { createGzip } from 'node:zlib';
import { type Controls, controlsFrom } from '@sexton/controls';
import type { Clock, OnProgress, Store, StoreReader } from '@sexton/engine';
import { writeExport } from '@sexton/log';
import type { Person, TextFile } from '@sexton/model';
import {
  explain,
  listChanges,
  listDeletions,
  listGenerated,
  listPastObjects,
  listStuck,
  listTransitions,
  readFamily,
  readHistory,
  readPastCluster,
  readRestoration,
  readRuleManifests,
  readStatus,
  readTimeline,
  readTree,
  scanLog,
  searchObjects,
  validateRules,
} from '@sexton/queries';
import { backtest, replay } from '@sexton/verify';
import type { ReplyFrom, RequestTo, RouteName } from './routes.ts';

/** The routes whose method has the route's name, and takes its request as it is. */
export type QueryRoute = Exclude<RouteName, keyof Controls | 'proposal' | 'ingest-audit' | 'validate'>;

type RoutedQueries = { readonly [Name in QueryRoute]: (query: RequestTo<Name>) => Promise<ReplyFrom<Name>> };

/** The queries on a log. A store and the HTTP API give the same answers. */
export interface Queries extends Omit<RoutedQueries, 'status' | 'rules'> {
  status(): Promise<ReplyFrom<'status'>>;
  rules(): Promise<ReplyFrom<'rules'>>;
  validate(files: readonly TextFile[]): Promise<ReplyFrom<'validate'>>;
  /** The bytes of an exported file. */
  export(): Promise<AsyncIterable<Uint8Array>>;
}

/** Everything that a client can ask Sexton, or tell it to do. */
export type Operations = Queries & Controls;

export function queriesOn(
  store: StoreReader & Pick<Store, 'writer'>,
  clock: Clock,
  onProgress?: OnProgress,
): Queries {
  return {
    status: () => readStatus(store, clock),
    deletions: (query) => listDeletions(store, clock, query),
    transitions: (query) => listTransitions(store, clock, query),
    timeline: (query) => readTimeline(store, clock, query),
    rules: () => readRuleManifests(store),
    family: (query) => readFamily(store, clock, query),
    generated: (query) => listGenerated(store, clock, query),
    search: (query) => searchObjects(store, clock, query),
    why: (query) => explain(store, clock, query),
    history: (query) => readHistory(store, clock, query),
    tree: (query) => readTree(store, clock, query),
    restore: (query) => readRestoration(store, clock, query),
    cluster: (query) => readPastCluster(store, clock, query),
    objects: (query) => listPastObjects(store, clock, query),
    changes: (query) => listChanges(store, clock, query),
    stuck: (query) => listStuck(store, clock, query),
    scan: (query) => scanLog(store, clock, query),
    backtest: (query) => backtest(store, clock, query, onProgress),
    replay: (range) => replay(store, range, onProgress),
    export: async () =>
      pipeline(writeExport(store, store.writer.build, clock.now(), onProgress), createGzip(), () => {}),
    async validate(files) {
      const kinds = await store.read((snapshot) => snapshot.select('kinds'));
      return validateRules(files, kinds.length > 0 ? kinds : null);
    },
  };
}

export function operationsOn(
  store: Store,
  clock: Clock,
  via: Person['via'],
  onProgress?: OnProgress,
): Operations {
  return { ...queriesOn(store, clock, onProgress), ...controlsFrom(store, clock, via) };
}
