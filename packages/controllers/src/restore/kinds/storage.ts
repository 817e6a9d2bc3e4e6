import { dig, digText, isJsonObject, type JsonObject, type ObjectName, type Operation } from '@sexton/model';
import { annotations, type KindRestore, type Lookup, type Note, type Planned } from '../kind-restore.ts';

const volumeNamed = (name: string): ObjectName => ({ kind: 'PersistentVolume', namespace: '', name });
const classOf = (claim: JsonObject): ObjectName[] =>
  [digText(claim, 'spec', 'storageClassName') || []]
    .flat()
    .map((name) => ({ kind: 'StorageClass.storage.k8s.io', namespace: '', name }));

const isRetained = (volume: JsonObject): boolean =>
  digText(volume, 'spec', 'persistentVolumeReclaimPolicy') === 'Retain';

export const VOLUME: KindRestore = {
  serverSet: () => ['uid', 'resourceVersion'].map((key) => ['spec', 'claimRef', key]),
  whyNot: ({ final }) =>
    isRetained(final) || !dig(final, 'spec', 'claimRef', 'uid')
      ? undefined
      : { code: 'lost', message: 'Its reclaim policy was not Retain, so its data went with its claim.' },
  adapt: () => ({
    notes: [
      {
        code: 'volume',
        message: 'This brings back no data. It is of use only if the disk behind it was kept.',
      },
    ],
  }),
};

export const CLAIM: KindRestore = {
  stage: 'storage, Secrets and Services',
  holdsState: true,
  serverSet: () =>
    annotations(
      'pv.kubernetes.io/bind-completed',
      'pv.kubernetes.io/bound-by-controller',
      'volume.kubernetes.io/selected-node',
    ),

  adapt(manifest, past, find) {
    const volumeName = digText(past.body, 'spec', 'volumeName') || digText(past.final, 'spec', 'volumeName');
    if (!volumeName) return {};
    const { isBound, note } = bindingOf(past, volumeName, find);
    setVolume(manifest, isBound ? volumeName : undefined);
    return { notes: [note], followUp: { volumeName } };
  },

  consults: ({ manifest, followUp: { volumeName } }) => [
    ...(volumeName ? [volumeNamed(volumeName)] : []),
    ...classOf(manifest),
  ],

  prepare(planned, find) {
    const manifest = structuredClone(planned.manifest);
    const { volumeName } = planned.followUp;
    if (!volumeName) return { type: 'create', manifest, notes: [] };
    const volume = find(volumeNamed(volumeName));
    // If the caller may not read the volume, the plan's word stands.
    if (volume === 'unknown') return { type: 'create', manifest, notes: [] };
    const { isBound, note } = bindingOf(planned, volumeName, find);
    if (isBound && volume !== 'absent' && dig(volume, 'spec', 'claimRef', 'uid')) {
      if (isRetained(volume))
        return { type: 'patch-first', name: volumeNamed(volumeName), operations: RESERVE };
      return { type: 'refuse', message: note.message };
    }
    setVolume(manifest, isBound ? volumeName : undefined);
    return { type: 'create', manifest, notes: [note] };
  },

  obstacle(live, planned, find) {
    if (digText(live, 'status', 'phase') === 'Bound') return undefined;
    const volumeName = digText(live, 'spec', 'volumeName');
    if (volumeName) return unboundFrom(volumeName, find);
    const [storageClass] = classOf(planned.manifest).map(find);
    return dig(storageClass, 'volumeBindingMode') === 'WaitForFirstConsumer'
      ? undefined
      : 'It is Pending, as no volume has been provisioned for it.';
  },
};

/** With only a name left in its claimRef, a volume is reserved for the claim of that name, and for no other. */
const RESERVE: Operation[] = [
  { op: 'remove', path: '/spec/claimRef/uid' },
  { op: 'add', path: '/spec/claimRef/resourceVersion', value: '' },
];

function bindingOf(
  claim: Pick<Planned, 'namespace' | 'name'>,
  volumeName: string,
  find: Lookup,
): { isBound: boolean; note: Note } {
  const volume = find(volumeNamed(volumeName));
  const bound = (message: string) => ({ isBound: true, note: { code: 'volume', message } });
  const lost = (why: string) => ({
    isBound: false,
    note: { code: 'data-lost', message: `${why} It gets a new, empty volume.` },
  });
  if (volume === 'unknown')
    return bound(
      `Sexton does not record its volume ${volumeName}. --apply binds it again if it was retained.`,
    );
  if (volume === 'absent' || dig(volume, 'metadata', 'deletionTimestamp'))
    return lost(`Its volume ${volumeName} is gone, so its data is lost.`);
  const holder = dig(volume, 'spec', 'claimRef');
  const [namespace, name] = ['namespace', 'name'].map((key) => digText(holder, key));
  if (name && (namespace !== claim.namespace || name !== claim.name))
    return lost(
      `Its volume ${volumeName} now belongs to the claim ${namespace}/${name}, so its data does not come back.`,
    );
  return isRetained(volume) || !dig(holder, 'uid')
    ? bound(`With --apply, it binds to its volume ${volumeName} again.`)
    : bound(
        `Its volume ${volumeName} is about to be erased. To save the data, set the volume's reclaim policy to Retain at once. Otherwise wait until it is gone.`,
      );
}

function unboundFrom(volumeName: string, find: Lookup): string {
  return find(volumeNamed(volumeName)) === 'unknown'
    ? `It is Pending, and you may not read its volume ${volumeName}. Have someone who may patch volumes run this again.`
    : `It is Pending, as Kubernetes has not bound it to the volume ${volumeName}.`;
}

function setVolume({ spec }: JsonObject, volumeName: string | undefined): void {
  if (!isJsonObject(spec)) return;
  if (volumeName) spec.volumeName = volumeName;
  else delete spec.volumeName;
}
