export { cleanupController, gateOfDeletion } from './cleanup/controller.ts';
export { decide } from './cleanup/decide.ts';
export { closedDeletionGate } from './cleanup/deletion-gate.ts';
export { linkContextOf } from './cleanup/policy-leftover.ts';
export { readAnnotationLink } from './cleanup/trigger-gone.ts';
export { CONTROLLERS, controllerNamed, controllersWith, recordedAmong } from './controllers.ts';
export { awaitedBy } from './generate/decide-finalizer.ts';
export { closedWriteGate } from './generate/write-gate.ts';
export { reconcileController } from './reconcile/controller.ts';
export { type CodeFinder, decideReconciliations } from './reconcile/decide.ts';
export { releaseController } from './release/controller.ts';
export { restoreController } from './restore/controller.ts';
export { handBack, managersWithin, soleManagerIn } from './restore/field-managers.ts';
export type { Amendment, Lookup, Note, Past, Planned } from './restore/kind-restore.ts';
export { restoreOf } from './restore/kinds.ts';
export { isNeededBack, relinkOwners, toManifest, withoutRedacted } from './restore/manifest.ts';
export { wavesOf } from './restore/order.ts';
export { type TeardownStep, teardownController } from './teardown/controller.ts';
export { areListsStale, holdsOn, objectsOfWave, remainingBefore } from './teardown/decide-step.ts';
export {
  MAX_INPUT_BYTES,
  MAX_MANIFESTS,
  type Manifest,
  readManifests,
  refuseInput,
} from './teardown/manifests.ts';
export { needsAmong } from './teardown/needs.ts';
export { isReasonToKeep } from './teardown/objections.ts';
export { controllerFinalizers, FinalizerControllers } from './teardown/operators.ts';
export { isLongRunning, type Outline, outlineOf } from './teardown/outline.ts';
export { ownInstallations } from './teardown/own-installations.ts';
export { planTeardown } from './teardown/plan.ts';
export { liveObjectOf, liveObjectsOf } from './teardown/plan-actions.ts';
export { type Remedy, remedyFor } from './teardown/remedy.ts';
export { type DefaultNamespace, resolveManifests } from './teardown/resolve.ts';
export { allows, Rights } from './teardown/rights.ts';
export { isWebhookConfiguration, placesInOrder, STAGES, stageOf } from './teardown/stages.ts';
export { isRemovedKind, kindMeantBy } from './teardown/unserved-kinds.ts';
export { failsClosedOn, faultOfService } from './teardown/webhooks.ts';
