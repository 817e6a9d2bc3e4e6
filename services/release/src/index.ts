export { findFinalized } from './find-finalized.ts';
export { type ReleaseResult, releaseFinalizersOf } from './release.ts';
