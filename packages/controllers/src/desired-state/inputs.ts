import { type ClosedGate, staleScope } from '@sexton/guards';
import {
  type ContextRead,
  canonicalJson,
  dig,
  digestOf,
  digList,
  EXTERNAL_RESOURCE,
  FINALIZER,
  howToWatch,
  type Instant,
  isJsonObject,
  type JsonObject,
  matchesSelector,
  type ReconcileOutput,
  sortedBy,
} from '@sexton/model';
import {
  bodyOf,
  coverageOf,
  epochOf,
  inThisEpoch,
  objectNamed,
  outputOf,
  type Row,
  reconciliationOf,
  rowOf,
  ruleNamed,
  type View,
  WHOLE,
} from '@sexton/state';

/* What a run of `reconcile` rested on, and whether that still holds. None of this needs the controller's code. */

/** The objects that a read finds, in order. If Sexton cannot see them, it is a sentence that says why. */
export function answerTo(view: View, read: ContextRead): Row<'objects'>[] | string {
  const { kind, namespace, name, selector } = read;
  const coverage = coverageOf(view, read);
  const { namespaces = [], ignore } = rowOf(view, 'cluster', WHOLE) ?? {};
  if (!coverage && namespaces.length > 0)
    return `Sexton does not watch ${kind} in ${namespace || 'every namespace'}. Add it to --namespaces or --watch.`;
  if (!coverage)
    return `Sexton does not watch ${kind}, or the cluster has no such kind. ${howToWatch(kind, ignore)}`;
  if (coverage.state === 'blind') return `Sexton cannot see ${kind}.`;
  if (coverage.livePosition === null) return `The first list of ${kind} is not complete.`;

  const candidates =
    name !== ''
      ? [objectNamed(view, read)]
      : namespace !== ''
        ? view.lookUp('residents', namespace)
        : view.lookUp('instances', kind);
  const found = candidates
    .flatMap((object) => inThisEpoch(view, object) ?? [])
    .filter((object) => object.kind === kind && !object.goneAt)
    .filter(
      ({ uid }) => !selector || matchesSelector(selector, dig(bodyOf(view, uid), 'metadata', 'labels')),
    );
  return sortedBy(found, (object) => `${object.namespace}/${object.name}`);
}

export function digestOfAnswers(view: View, reads: readonly ContextRead[]): string {
  const versions = reads.map((read) => {
    const answer = answerTo(view, read);
    return Array.isArray(answer) ? answer.map(({ uid, resourceVersion }) => [uid, resourceVersion]) : null;
  });
  return digestOf(JSON.stringify(versions));
}

/** It leaves out what Sexton itself writes to a trigger. Otherwise a status with the time in it would never settle. */
export function digestOfTrigger(view: View, uid: string, output: ReconcileOutput | null): string {
  const body = bodyOf(view, uid);
  const { metadata, status, ...rest } = isJsonObject(body) ? body : ({} as JsonObject);
  const finalizers = digList(metadata, 'finalizers').filter((each) => each !== FINALIZER);
  const theirs = Object.entries(isJsonObject(status) ? status : {}).filter(
    ([field]) => !Object.hasOwn(output?.status ?? {}, field),
  );
  const own = { ...(metadata as JsonObject), resourceVersion: null, managedFields: null, finalizers };
  return digestOf(canonicalJson([rest, own, Object.fromEntries(theirs)]));
}

/** Whether a run was of the controller and the trigger as they now are. What else it read may have changed. */
function isOfThisVersion(view: View, row: Row<'reconciliations'>): boolean {
  return (
    row.ruleVersion === ruleNamed(view, row.rule)?.version &&
    row.epoch === epochOf(view) &&
    row.basis >= (rowOf(view, 'resyncs', WHOLE)?.position ?? 0) &&
    (row.resourceVersion === rowOf(view, 'objects', row.uid)?.resourceVersion ||
      row.objectDigest === digestOfTrigger(view, row.uid, outputOf(row)))
  );
}

export function isCurrent(view: View, row: Row<'reconciliations'>): boolean {
  return isOfThisVersion(view, row) && row.readsDigest === digestOfAnswers(view, row.reads);
}

const RECONCILING: ClosedGate = {
  reason: 'syncing',
  detail: 'Its controller has yet to run on the latest change.',
};

/** A write does not wait for what else was read, as that may never stand still. The next run corrects it. */
export function staleForWrite(view: View, trigger: string, rule: string): ClosedGate | null {
  const row = reconciliationOf(view, trigger, rule);
  return row && !isOfThisVersion(view, row) ? RECONCILING : null;
}

/**
 * A deletion waits for all of it. Watches run at different speeds, so `reconcile` can see a change and not the one
 * before it. So the log must also have every change up to the moment at which the output became what it is.
 */
export function staleForDeletion(
  view: View,
  trigger: string,
  rule: string,
  time: Instant,
): ClosedGate | null {
  const row = reconciliationOf(view, trigger, rule);
  if (!row) return null;
  if (!isCurrent(view, row)) return RECONCILING;
  const watched = row.reads.filter(({ kind }) => kind !== EXTERNAL_RESOURCE);
  const isBehind = watched.length > 0 && (rowOf(view, 'leaders', 'watcher')?.currentAt ?? '') < row.changedAt;
  return (
    staleScope(view, watched, time) ??
    (isBehind
      ? { reason: 'watcher-behind', detail: 'The watcher has yet to confirm what its controller read.' }
      : null)
  );
}
