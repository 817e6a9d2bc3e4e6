import {
  dig,
  digText,
  FINALIZER,
  isCopyingAnnotation,
  isFlag,
  isJsonObject,
  type Json,
  type JsonObject,
  type Kind,
  MARKS,
  NAMESPACE,
  parsePointer,
} from '@sexton/model';

type Path = readonly string[];

const metadata = (...keys: string[]): Path[] => keys.map((key) => ['metadata', key]);
const annotations = (...keys: string[]): Path[] => keys.map((key) => ['metadata', 'annotations', key]);
const spec = (...keys: string[]): Path[] => keys.map((key) => ['spec', key]);

const OF_EVERY_KIND: readonly Path[] = [
  ['status'],
  ...metadata(
    'uid',
    'resourceVersion',
    'generation',
    'creationTimestamp',
    'deletionTimestamp',
    'deletionGracePeriodSeconds',
    'managedFields',
    'selfLink',
  ),
  ...annotations(MARKS.creation),
];

/** What the API server and its controllers fill in, and would refuse or be misled by in a new object. */
const SERVER_SET: Readonly<Record<Kind, (body: JsonObject) => readonly Path[]>> = {
  [NAMESPACE]: () => [['spec']],
  Service: (body) =>
    spec(
      'healthCheckNodePort',
      ...(digText(body, 'spec', 'clusterIP') === 'None' ? [] : ['clusterIP', 'clusterIPs']),
    ),
  Pod: () => spec('nodeName', 'priority', 'preemptionPolicy', 'ephemeralContainers'),
  'Deployment.apps': () => annotations('deployment.kubernetes.io/revision'),
  'DaemonSet.apps': () => annotations('deprecated.daemonset.template.generation'),
  'Job.batch': (body) =>
    dig(body, 'spec', 'manualSelector') === true
      ? []
      : [
          ...spec('selector'),
          ...['controller-uid', 'batch.kubernetes.io/controller-uid'].flatMap((label) => [
            ['metadata', 'labels', label],
            ['spec', 'template', 'metadata', 'labels', label],
          ]),
        ],
  PersistentVolumeClaim: () =>
    annotations(
      'pv.kubernetes.io/bind-completed',
      'pv.kubernetes.io/bound-by-controller',
      'volume.kubernetes.io/selected-node',
    ),
  PersistentVolume: () => ['uid', 'resourceVersion'].map((key) => ['spec', 'claimRef', key]),
};

/** These were put on it by its deletion, or concern only the object that was deleted. */
const SPENT_FINALIZERS = ['foregroundDeletion', 'orphan', FINALIZER];

/** Whether an object is incomplete without a redacted value. Its status is not restored, and a tool's copy of it is made again. */
export function isNeededBack(pointer: string): boolean {
  const [field, section, key = ''] = parsePointer(pointer);
  return (
    field !== 'status' && !(field === 'metadata' && section === 'annotations' && isCopyingAnnotation(key))
  );
}

/** Makes a recorded body into a manifest, in place. What was redacted is left out: no placeholder goes back. */
export function toManifest(kind: Kind, body: JsonObject, redacted: readonly string[]): JsonObject {
  const hidden = [...new Set(redacted.flatMap((pointer) => withItsFlag(body, pointer)))].map(parsePointer);
  // From the back, so that taking an item out of a list moves none that is yet to go.
  hidden.sort((a, b) => b.join('/').localeCompare(a.join('/'), 'en', { numeric: true }));
  const ofKind = Object.hasOwn(SERVER_SET, kind) ? (SERVER_SET[kind]?.(body) ?? []) : [];
  for (const path of [...hidden, ...OF_EVERY_KIND, ...ofKind]) removeAt(body, path);
  editList(body, 'finalizers', (finalizer) =>
    SPENT_FINALIZERS.includes(String(finalizer)) ? null : finalizer,
  );
  if (Object.keys(dig(body, 'metadata', 'annotations') ?? {}).length === 0)
    removeAt(body, ['metadata', 'annotations']);
  return body;
}

/** Points each ownerReference at the uid that `uidFor` gives, and drops it if there is none. The collector would take the object at once. */
export function relinkOwners(manifest: JsonObject, uidFor: (ownerUid: string) => string | undefined): void {
  editList(manifest, 'ownerReferences', (reference) => {
    const uid = uidFor(digText(reference, 'uid') ?? '');
    return uid !== undefined && isJsonObject(reference) ? { ...reference, uid } : null;
  });
}

/** A flag that stayed without its value would take the next argument for one. */
function withItsFlag(body: JsonObject, pointer: string): string[] {
  const path = parsePointer(pointer);
  const list = path
    .slice(0, -1)
    .reduce<Json | undefined>((node, key) => (node as JsonObject | undefined)?.[key], body);
  const index = Number(path.at(-1));
  const isValueOfFlag =
    Array.isArray(list) && isFlag(list[index - 1]) && !String(list[index]).startsWith('-');
  return isValueOfFlag ? [pointer, pointer.replace(/\d+$/, String(index - 1))] : [pointer];
}

function editList(manifest: JsonObject, key: string, edit: (item: Json) => Json): void {
  const { metadata } = manifest;
  if (!isJsonObject(metadata)) return;
  const items = [metadata[key] ?? []]
    .flat()
    .map(edit)
    .filter((item) => item !== null);
  if (items.length > 0) metadata[key] = items;
  else delete metadata[key];
}

function removeAt(node: Json | undefined, [key = '', ...rest]: Path): void {
  if (typeof node !== 'object' || node === null || !Object.hasOwn(node, key)) return;
  if (rest.length > 0) removeAt((node as JsonObject)[key], rest);
  else if (Array.isArray(node)) node.splice(Number(key), 1);
  else delete node[key];
}
