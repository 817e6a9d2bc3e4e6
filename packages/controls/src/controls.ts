import type { Clock, Store } from '@sexton/engine';
import type { DeleteRequest, Person } from '@sexton/model';
import { type Approval, type ApprovalRequest, approve } from './approve.ts';
import { type Ingestion, ingest } from './ingest.ts';
import { type PauseState, pause, resume } from './pause.ts';
import { type Proposal, type ProposalQuery, propose } from './propose.ts';

/** The commands that a user can give. Each is recorded in the log, and so reaches every process. */
export interface Controls {
  /** What an approval would release. It changes nothing. */
  propose(query: ProposalQuery): Promise<Proposal>;
  approve(request: ApprovalRequest, username: string): Promise<Approval>;
  pause(note: string | null, username: string): Promise<PauseState>;
  resume(username: string): Promise<PauseState>;
  ingest(requests: readonly DeleteRequest[]): Promise<Ingestion>;
}

export function controlsFrom(store: Store, clock: Clock, via: Person['via']): Controls {
  return {
    propose: (query) => store.readCommitted((snapshot) => propose(snapshot, store.id, query, clock.now())),
    approve: (request, username) => store.append((log) => approve(log, store.id, request, { username, via })),
    pause: (note, username) => pause(store, clock, note, { username, via }),
    ingest: (requests) => store.append((log) => ingest(log, requests)),
    resume: (username) => resume(store, { username, via }),
  };
}
