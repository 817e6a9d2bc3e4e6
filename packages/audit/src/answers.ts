import type { Clock, StoreReader, TextFile } from '@sexton/core';
import { type DeletionsPage, type DeletionsQuery, listDeletions } from './deletions.ts';
import { type GeneratedPage, type GeneratedQuery, listGenerated } from './generated.ts';
import { type History, type HistoryQuery, readHistory } from './history.ts';
import { replay } from './replay/replay.ts';
import type { ReplayRange, ReplayReport } from './replay/report.ts';
import type { Status } from './status/report.ts';
import { readStatus } from './status/status.ts';
import { readTree, type Tree, type TreeQuery } from './tree.ts';
import { type Validation, validateRules } from './validate.ts';
import type { Why, WhyQuery } from './why/report.ts';
import { explain } from './why/why.ts';

/** The questions that can be put to a log. A store and the HTTP API answer them alike. */
export interface Answers {
  status(): Promise<Status>;
  deletions(query: DeletionsQuery): Promise<DeletionsPage>;
  generated(query: GeneratedQuery): Promise<GeneratedPage>;
  why(query: WhyQuery): Promise<Why>;
  history(query: HistoryQuery): Promise<History>;
  tree(query: TreeQuery): Promise<Tree>;
  replay(range: ReplayRange): Promise<ReplayReport>;
  validate(files: readonly TextFile[]): Promise<Validation>;
}

export function answersFrom(store: StoreReader, clock: Clock): Answers {
  return {
    status: () => readStatus(store, clock),
    deletions: (query) => listDeletions(store, clock, query),
    generated: (query) => listGenerated(store, clock, query),
    why: (query) => explain(store, clock, query),
    history: (query) => readHistory(store, clock, query),
    tree: (query) => readTree(store, clock, query),
    replay: (range) => replay(store, range),
    async validate(files) {
      const kinds = await store.read((snapshot) => snapshot.select('kinds'));
      return validateRules(files, kinds.length > 0 ? kinds : null);
    },
  };
}
