import { pipeline } from 'node:stream';
import { createGzip } from 'node:zlib';
import type { Clock, OnProgress, StoreReader, TextFile } from '@sexton/core';
import { type Store, writeExport } from '@sexton/core';
import { backtest } from './backtest/backtest.ts';
import type { BacktestQuery, BacktestReport } from './backtest/report.ts';
import { type DeletionsPage, type DeletionsQuery, listDeletions } from './deletions.ts';
import { readFamily } from './family/family.ts';
import type { Family } from './family/report.ts';
import { type GeneratedPage, type GeneratedQuery, listGenerated } from './generated.ts';
import { type History, type HistoryQuery, readHistory } from './history.ts';
import { replay } from './replay/replay.ts';
import type { ReplayRange, ReplayReport } from './replay/report.ts';
import type { Restoration, RestoreQuery } from './restore/report.ts';
import { readRestoration } from './restore/restoration.ts';
import { type RuleManifests, readRuleManifests } from './rule-manifests.ts';
import type { Status } from './status/report.ts';
import { readStatus } from './status/status.ts';
import { readTimeline, type Timeline, type TimelineQuery } from './timeline.ts';
import { listTransitions, type TransitionsPage, type TransitionsQuery } from './transitions.ts';
import { readTree, type Tree, type TreeQuery } from './tree.ts';
import { type Validation, validateRules } from './validate.ts';
import type { Why, WhyQuery } from './why/report.ts';
import { explain } from './why/why.ts';

/** The questions that can be put to a log. A store and the HTTP API answer them alike. */
export interface Answers {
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

export function answersFrom(
  store: StoreReader & Pick<Store, 'writer'>,
  clock: Clock,
  onProgress?: OnProgress,
): Answers {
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
