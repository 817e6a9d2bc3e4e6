export { changedVerdicts, decide } from './cleanup/decide.ts';
export {
  type Decision,
  decisionsDue,
  decisionsWithinCost,
  toDecision,
  toWriteDecision,
} from './decision-entry.ts';
export { annotate } from './desired-state/render.ts';
export { awaitedBy } from './generate/decide-finalizer.ts';
export { decideWrites } from './generate/decide-writes.ts';
export { driftOf, signatureOf } from './generate/drift.ts';
export { attemptFor } from './generate/request.ts';
export { closedWriteGate } from './generate/write-gate.ts';
export { isNeededBack, relinkOwners, toManifest } from './restore/manifest.ts';
export { obstacleToRestore } from './restore/restore.ts';
export {
  decideStep,
  holdsOn,
  needsLookAround,
  objectsOfWave,
  remainingBefore,
} from './teardown/decide-step.ts';
export {
  MAX_INPUT_BYTES,
  MAX_MANIFESTS,
  type Manifest,
  readManifests,
  refuseInput,
} from './teardown/manifests.ts';
export { needsAmong } from './teardown/needs.ts';
export { isClusterMade, isReasonToKeep } from './teardown/objections.ts';
export { Controllers, controllerFinalizers } from './teardown/operators.ts';
export { isLongRunning, type Outline, outlineOf } from './teardown/outline.ts';
export { ownInstallations } from './teardown/own-installations.ts';
export { planTeardown, requireOrder } from './teardown/plan.ts';
export { liveObjectOf } from './teardown/plan-actions.ts';
export { type Remedy, remedyFor } from './teardown/remedy.ts';
export { type DefaultNamespace, resolveManifests } from './teardown/resolve.ts';
export { allows } from './teardown/rights.ts';
export { isWebhookConfiguration, STAGES, stageOf } from './teardown/stages.ts';
export { isRemovedKind, kindMeantBy } from './teardown/unserved-kinds.ts';
