import { pipeline } from 'node:stream';
import { createGzip } from 'node:zlib';
import type { Clock, OnProgress, Store, StoreReader } from '@sexton/engine';
import { writeExport } from '@sexton/log';
import type { TextFile } from '@sexton/model';
import {
  type DeletionsPage,
  type DeletionsQuery,
  explain,
  type Family,
  type GeneratedPage,
  type GeneratedQuery,
  type History,
  type HistoryQuery,
  listDeletions,
  listGenerated,
  listTransitions,
  type Restoration,
  type RestoreQuery,
  type RuleManifests,
  readFamily,
  readHistory,
  readRestoration,
  readRuleManifests,
  readStatus,
  readTimeline,
  readTree,
  type Status,
  type Timeline,
  type TimelineQuery,
  type TransitionsPage,
  type TransitionsQuery,
  type Tree,
  type TreeQuery,
  type Validation,
  validateRules,
  type Why,
  type WhyQuery,
} from '@sexton/queries';
import {
  type BacktestQuery,
  type BacktestReport,
  backtest,
  type ReplayRange,
  type ReplayReport,
  replay,
} from '@sexton/verify';

/** The questions that can be put to a log. A store and the HTTP API answer them alike. */
export interface Queries {
  status(): Promise<Status>;
  deletions(query: DeletionsQuery): Promise<DeletionsPage>;
  transitions(query: TransitionsQuery): Promise<TransitionsPage>;
  timeline(query: TimelineQuery): Promise<Timeline>;
  rules(): Promise<RuleManifests>;
  family(query: WhyQuery): Promise<Family>;
  generated(query: GeneratedQuery): Promise<GeneratedPage>;
  why(query: WhyQuery): Promise<Why>;
  history(query: HistoryQuery): Promise<History>;
  tree(query: TreeQuery): Promise<Tree>;
  restore(query: RestoreQuery): Promise<Restoration>;
  backtest(query: BacktestQuery): Promise<BacktestReport>;
  replay(range: ReplayRange): Promise<ReplayReport>;
  validate(files: readonly TextFile[]): Promise<Validation>;
  /** The bytes of an exported file. */
  export(): Promise<AsyncIterable<Uint8Array>>;
}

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
    why: (query) => explain(store, clock, query),
    history: (query) => readHistory(store, clock, query),
    tree: (query) => readTree(store, clock, query),
    restore: (query) => readRestoration(store, clock, query),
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
