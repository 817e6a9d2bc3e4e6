export { type Approval, type ApprovalRequest, approval, approvalRequest } from './approve.ts';
export { type Controls, controlsFrom } from './controls.ts';
export { ingestion, MAX_INGESTED } from './ingest.ts';
export { type PauseState, pauseState } from './pause.ts';
export { type Proposal, type ProposalQuery, proposal, proposalQuery } from './propose.ts';
