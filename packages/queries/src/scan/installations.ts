import {
  annotationOf,
  CRD,
  describeInstallation,
  elapsedMs,
  installationsOf,
  labelOf,
  MARKS,
  memoizedFor,
  POD_SPECS,
  stateOfInstallation,
} from '@sexton/model';
import type { Inventory, Scanned } from './inventory.ts';

/** What several objects of one installation have in common, where no tool keeps track of it. */
const GROUPING_LABELS = ['app.kubernetes.io/instance', 'app.kubernetes.io/part-of'];

/** As long as Helm waits for them to be established. */
const CRDS_AHEAD_MS = 60_000;

type Standing = 'exists' | 'gone' | 'unknown';

const standingsIn = memoizedFor((_inventory: Inventory) => new Map<string, Standing>());

/** The installations that an object is part of, for the tools that keep their state in the cluster. */
export function trackedInstallationsOf(
  inventory: Inventory,
  { content }: Scanned,
): { name: string; standing: Standing }[] {
  const standings = standingsIn(inventory);
  const tracked = installationsOf(content).filter(stateOfInstallation);
  return tracked.map((installation) => {
    const standing = standings.get(installation) ?? standingOf(inventory, installation);
    standings.set(installation, standing);
    return { name: describeInstallation(installation), standing };
  });
}

function standingOf(inventory: Inventory, installation: string): Standing {
  const { kinds = [], namespace, name = '', isPrefix } = stateOfInstallation(installation) ?? {};
  const isState = (each: Scanned): boolean =>
    (namespace ?? each.namespace) === each.namespace &&
    (isPrefix ? each.name.startsWith(name) : each.name === name);
  if (kinds.some((kind) => inventory.ofKind(kind).some(isState))) return 'exists';
  // A tool whose kind is not served here may be running in another cluster.
  const isInSight = (kind: string): boolean =>
    inventory.kinds.some((info) => info.kind === kind) && inventory.isRead(kind, namespace ?? '');
  return kinds.every(isInSight) ? 'gone' : 'unknown';
}

const workloadLabelsIn = memoizedFor(
  (inventory: Inventory) =>
    new Set(
      [...POD_SPECS.keys()].flatMap((kind) => inventory.ofKind(kind)).flatMap((each) => groupsOf(each, true)),
    ),
);

function groupsOf({ content }: Scanned, withName: boolean): string[] {
  return [...GROUPING_LABELS, ...(withName ? ['app.kubernetes.io/name'] : [])].flatMap((key) => {
    const value = labelOf(content, key);
    return value ? `${key}=${value}` : [];
  });
}

/** Why an object may be there on purpose, though it does nothing. Charts ship roles, settings and policies for those who want them. */
export function whyShipped(inventory: Inventory, object: Scanned, wasUsed: boolean): string | undefined {
  const [installation] = trackedInstallationsOf(inventory, object);
  if (installation) return `It is part of ${installation.name}.`;
  if (annotationOf(object.content, 'helm.sh/hook'))
    return 'It is a Helm hook, which the next upgrade replaces.';
  // Only a log can tell whether the rule still wants it.
  const rule = !object.history && annotationOf(object.content, MARKS.generatedBy);
  if (rule) return `Sexton generated it under ${rule}, and may make it again.`;
  const release = object.kind === CRD && releaseJustAfter(inventory, object);
  if (release) return `Helm installed it just before its release ${release}.`;
  const shared = groupsOf(object, object.namespace === '').find((group) =>
    workloadLabelsIn(inventory).has(group),
  );
  return shared && !wasUsed ? `It shares the label ${shared} with a workload.` : undefined;
}

/** Helm puts no mark on the CRDs of a chart's `crds` folder. It installs them, and then records the release. */
function releaseJustAfter(inventory: Inventory, { managers, createdAt }: Scanned): string | undefined {
  if (!createdAt || !managers.includes('helm')) return undefined;
  const record = inventory.ofKind('Secret').find((secret) => {
    const delayMs = elapsedMs(createdAt, secret.createdAt ?? createdAt);
    return labelOf(secret.content, 'owner') === 'helm' && delayMs >= 0 && delayMs <= CRDS_AHEAD_MS;
  });
  return record && labelOf(record.content, 'name');
}
