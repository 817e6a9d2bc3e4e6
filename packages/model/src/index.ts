export { addToTotalCost, type Budget, budgetFor, totalCost } from './cel/budget.ts';
export { evaluateScalar, evaluateText, evaluateTime } from './cel/evaluate.ts';
export {
  addTo,
  batchesOf,
  compact,
  groupBy,
  memoized,
  memoizedFor,
  sortedBy,
  uniqueBy,
} from './collections.ts';
export {
  describeInstallation,
  INSTALLATION_TOOLS,
  installationsOf,
  installsCharts,
  isChartManifest,
  otherInstallations,
  splitInstallation,
  stateOfInstallation,
} from './conventions/installations.ts';
export {
  type InvalidLink,
  type LinkContext,
  type LinkField,
  type LinkSource,
  type NamedTrigger,
  policyRule,
  type SpelledLink,
} from './conventions/link-source.ts';
export { annotationOf, labelOf } from './conventions/metadata.ts';
export { EXPIRY_KEYS, ownExpiryOf } from './conventions/own-expiry.ts';
export {
  canChangeLinks,
  LINK_SOURCES,
  linkSourceNamed,
  POLICY_KINDS,
  policyRulesOf,
} from './conventions/policies.ts';
export {
  handsOffMarkOf,
  isCopyingAnnotation,
  isRestoredFromBackup,
  propagationAskedBy,
  REMOVALS,
  standingUseOf,
} from './conventions/read-marks.ts';
export { HELM_RECORDS, type HelmRevision, helmRevision } from './conventions/tools/helm-release.ts';
export { canonicalJson, sameJson } from './json/canonical-json.ts';
export { digestOf } from './json/digest.ts';
export {
  dig,
  digList,
  digText,
  holderOf,
  isJsonObject,
  type Json,
  type JsonObject,
  nestsDeeperThan,
  type Operation,
  parsePointer,
  pointerTo,
  replaceAt,
} from './json/json.ts';
export { jsonObject } from './json/json-schema.ts';
export { parseJson } from './json/parse-json.ts';
export { stringifyJson } from './json/stringify-json.ts';
export { toYaml } from './json/to-yaml.ts';
export { BUILT_IN_KINDS, isBuiltInGroup, isCustomKind, withBuiltInKinds } from './kinds/built-in-kinds.ts';
export {
  API_SERVICE,
  apiVersionOf,
  CLEANUP_RULE,
  CRD,
  crdNameOf,
  EPHEMERAL_KINDS,
  EXTERNAL_RESOURCE,
  GENERATE_RULE,
  isWatchable,
  joinKind,
  type Kind,
  type KindInfo,
  kindDefinedIn,
  kindInfo,
  kindOf,
  NAMESPACE,
  RULE_KINDS,
  type ServerVersion,
  serverVersion,
  splitKind,
} from './kinds/kind.ts';
export {
  isMistypedKind,
  kindsMeantBy,
  resolveKind,
  type Spellable,
  withKindsMeant,
} from './kinds/resolve-kind.ts';
export { ALWAYS_WATCHED, howToWatch, isWatched, isWorthListing, type Selection } from './kinds/watched.ts';
export { isClusterMade } from './objects/cluster-made.ts';
export { conditionOf, hasTerminalPhase } from './objects/conditions.ts';
export { agreesToCopy, contentFieldsOf, copyInto } from './objects/copy.ts';
export {
  COLLECTOR,
  type DeleteRequest,
  deleteRequest,
  requestAddress,
  requestId,
} from './objects/delete-request.ts';
export {
  EXTERNAL_RESOURCE_INFO,
  type ExternalResource,
  externalKeyOf,
  externalNameOf,
} from './objects/external-resource.ts';
export { FINALIZER, finalizerPatch } from './objects/finalizer.ts';
export {
  addressOf,
  boundedKey,
  compareVersions,
  describeObject,
  describeTrigger,
  hasStandIn,
  homeOf,
  type Identity,
  identity,
  identityOf,
  NAMESPACE_NAME,
  nameOf,
  OBJECT_NAME,
  type ObjectName,
  objectName,
  STAND_IN,
  type Target,
  type TriggerRef,
  targetOf,
  uidAsListed,
} from './objects/identity.ts';
export {
  implicitOwnerKeysOf,
  implicitOwnershipBy,
  needsSpec,
} from './objects/implicit-owners.ts';
export {
  FIELD_MANAGER,
  fieldSetWithin,
  hasController,
  isManagedField,
  managerEntriesOf,
} from './objects/managed-fields.ts';
export { annotate, MARKS } from './objects/marks.ts';
export {
  type Member,
  type ObjectFacts,
  type Observation,
  type OpenedValues,
  objectFacts,
  toObservation,
  toObservationOfAny,
} from './objects/observation.ts';
export { podOf, wordsInArguments } from './objects/pod-template.ts';
export {
  DEFAULT_PROTECTION,
  NAMED_ONLY,
  type ObjectPattern,
  type Protection,
  type ProtectionCause,
  type ProtectionMarks,
  parseObjectPattern,
  protection,
  protectionMarksOf,
  whyProtected,
} from './objects/protection.ts';
export { redact } from './objects/redact.ts';
export { parseRedactedField, pathsFor, type RedactedField, redactedField } from './objects/redacted-field.ts';
export { parseFieldSelector, parseLabelSelector } from './objects/selectors.ts';
export { messageOf, Problem } from './problem.ts';
export {
  eventNeeds,
  grantsOn,
  OWN_RIGHTS,
  READ_VERBS,
  readingNeeds,
  writingNeeds,
  writingScopes,
} from './rbac/needs.ts';
export { bindingOf, type Grant, RBAC_GROUP, type RbacObject, rolesFor, type Subject } from './rbac/roles.ts';
export {
  type Attempt,
  type AttemptOf,
  isGenerateSlot,
  isUnanswered,
  type Outcome,
  type OutcomeResult,
  outcomeResult,
  type RequestOf,
  SLOTS,
} from './records/attempt.ts';
export {
  alteredRecord,
  type ChainBreak,
  checkEnd,
  checkLink,
  checkPastHead,
  EMPTY_HEAD,
  type Head,
  hashRecord,
  missingRecords,
  sealRecords,
  sha256,
} from './records/chain.ts';
export {
  type Action,
  type BlastRadius,
  blastRadius,
  type Doubt,
  type Evidence,
  type Finding,
  isRetraction,
  type Link,
  type Reason,
  type RemovalDoubt,
  reason,
  removalDoubt,
  sameConclusion,
  type Verdict,
  verdict,
} from './records/cleanup-verdict.ts';
export { DECIDER_VERSION, FIRST_DECIDER_OF_FORMAT, hasChange } from './records/decider-version.ts';
export {
  type ControllerName,
  type Decision,
  type DecisionOf,
  differingFields,
  isDecisionOf,
  isToAct,
  keyOfDecision,
  type ReleaseRequest,
  type RestoreRequest,
  type VerdictOf,
} from './records/decision.ts';
export { type Call, type CallEffect, type Effect, keyOfAttempt, toBeCreated } from './records/effect.ts';
export {
  type CoverageState,
  type Cut,
  coverageState,
  cut,
  type Entry,
  type EntryOf,
  type EntryType,
  goneEvidence,
  isOfGeneration,
  type LeaderRole,
  type LiveList,
  liveList,
  logEntry,
  type RuleVersion,
  readResult,
  role,
  ruleVersion,
  subjectOf,
} from './records/entries.ts';
export {
  type Failure,
  type FailureReason,
  failureReason,
  isFailure,
  isTransient,
  type RecordedFailure,
} from './records/failure.ts';
export {
  bearsOn,
  FINALIZER_SLOT,
  sameWriteConclusion,
  statusSlotOf,
  type Verb,
  verb,
  type WriteFinding,
  type WriteReason,
  type WriteVerdict,
  writeVerdict,
} from './records/generate-verdict.ts';
export {
  type Message,
  message,
  type ReceiverName,
  receiverName,
  type Told,
  told,
} from './records/notification.ts';
export { type Person, person } from './records/person.ts';
export {
  type ContextRead,
  type ReconcileOutput,
  type ReconcileReason,
  type ReconcileVerdict,
  reconcileVerdict,
} from './records/reconciliation.ts';
export {
  decodeRecord,
  isRecordOf,
  type LogRecord,
  MAX_RECORD_DEPTH,
  RECORD_VERSION,
  type RecordOf,
  type StoredRecord,
  storedRecord,
  tryDecodeRecord,
  type Writer,
} from './records/record.ts';
export { describePause, pauseFor, type Rollback } from './records/rollback.ts';
export {
  type AffectedObjects,
  consent,
  DEAD_WEBHOOK,
  type Finalization,
  type InputObject,
  type LiveObject,
  type Lookup,
  type Named,
  type Plan,
  type PlanInput,
  type Step,
  type StepOutcome,
  type StepReason,
  step,
  stepOutcome,
  stepReason,
  type TeardownResult,
  teardownResult,
} from './records/teardown.ts';
export { MERGED_TABLES, type StoredType, storedTypesOf, upgradeRow } from './records/upgrades.ts';
export {
  BINDINGS,
  CLUSTER_ROLE,
  POD_SPECS,
  REFERABLE_KINDS,
  ROLE,
} from './references/reference-paths.ts';
export {
  isHidingKey,
  keysHiding,
  keysNaming,
  mentionIn,
  NO_REFERENCES,
  type References,
} from './references/references.ts';
export { canReferTo, scopeOfReferrers } from './references/referring-kinds.ts';
export { checkRule, explainIssues } from './rules/check-rule.ts';
export { MAX_MANIFEST_LENGTH, OWN_METADATA, secretErrors, secretIn } from './rules/check-template.ts';
export { crossFieldErrors } from './rules/cross-field-errors.ts';
export { hold, none, wait } from './rules/findings.ts';
export { secretsByFirstCheck } from './rules/first-secret-check.ts';
export { APPROVABLE_REASONS, GUARDS, isApprovable } from './rules/guard-table.ts';
export { EVERY_KIND, matchesKind, matchesRule, matchesSelector, unanswered } from './rules/match.ts';
export { piecesOf } from './rules/placeholders.ts';
export { ruleCrds } from './rules/rule-crd.ts';
export { type FileRule, MAX_RULE_FILE_BYTES, readRuleFiles } from './rules/rule-file.ts';
export {
  clonesOf,
  generatedKindsOf,
  kindsNeededBy,
  makesAnyKind,
  misspelling,
  type ResolvedRule,
  resolveRuleKinds,
  selectedKindOf,
  spellingsOf,
  templatesOf,
} from './rules/rule-kinds.ts';
export {
  type CloneSource,
  type ControllerFacts,
  controllerIn,
  controllerSettings,
  type ExpirySource,
  type GenerateSpec,
  type Propagation,
  RULE_API_VERSION,
  type RuleSpec,
  ruleName,
  type Selector,
  selector,
  type Template,
  type TriggerSource,
  template,
  type UnusedSource,
  whenOf,
} from './rules/rule-schema.ts';
export type { RuleCondition, RuleStatus } from './rules/rule-status.ts';
export { isFlag } from './secrets/command-lines.ts';
export { redactText } from './secrets/redact-text.ts';
export { REDACTED } from './secrets/secret-values.ts';
export { clip, clipMiddle } from './text/clip.ts';
export { decodeText, encodingOf } from './text/decode-text.ts';
export { closest, didYouMean, isSlipOf } from './text/suggest.ts';
export {
  type FieldError,
  type FieldPath,
  type FileFinding,
  fileFinding,
  formatFieldPath,
  formatFinding,
  type TextFile,
  type YamlDocument,
  yamlDocuments,
} from './text/yaml-documents.ts';
export { type BackoffPolicy, backoffMs, COMMAND_BACKOFF, WORKER_BACKOFF } from './time/backoff.ts';
export {
  CALL_LANDS_WITHIN_MS,
  CALL_TIMEOUT_MS,
  HEARTBEAT_MS,
  isSkewed,
  LANDS_WITHIN_MS,
  MAX_ATTEMPT_AGE_MS,
  MAX_HEARTBEAT_AGE_MS,
  MAX_PASS_AGE_MS,
  MAX_READ_AGE_MS,
  MAX_VIEW_AGE_MS,
  PASS_INTERVAL_MS,
  SEND_WITHIN_MS,
  WRITE_TIMEOUT_MS,
} from './time/deadlines.ts';
export { durationMs, formatDuration, parseDuration } from './time/duration.ts';
export { elapsedMs, type Instant, instant, instantOf, latest, parseInstant, plus } from './time/instant.ts';
