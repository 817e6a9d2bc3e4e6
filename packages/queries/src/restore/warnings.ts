import { type Note, type Planned, restoreOf } from '@sexton/controllers';
import { crdNameOf, describeObject, type JsonObject, NAMESPACE } from '@sexton/model';
import { definitionOf, deleteAttemptOn, kindNamed, objectNamed } from '@sexton/state';
import { listed, notesFrom } from '../caveats.ts';
import type { RestoreSet } from './restore-set.ts';
import type { Version } from './versions.ts';

interface Findings extends Pick<Planned, 'manifest' | 'followUp'> {
  /** The pointers of the secret values that it needs. */
  readonly lacking: readonly string[];
  readonly droppedOwners: readonly JsonObject[];
}

/** What may keep an object of any kind from coming back as it was. */
export function warningsFor(set: RestoreSet, version: Version, findings: Findings): Note[] {
  const { view } = set;
  const { object } = version;
  const home = objectNamed(view, { kind: NAMESPACE, namespace: '', name: object.namespace });
  const info = kindNamed(view, object.kind);
  const strays = findings.droppedOwners.filter(({ uid }) => !set.withUid(uid));
  const { consults, prepare } = restoreOf(object.kind);
  // A kind that prepares for what it consults has its own words for that.
  const required = consults && !prepare ? consults({ ...object, ...findings }) : [];
  const inState = (state: string): string[] =>
    required.filter((name) => set.find(name) === state).map(describeObject);
  const [absent, unknown] = [inState('absent'), inState('unknown')];
  const isHomeNew = set.named({ kind: NAMESPACE, namespace: '', name: object.namespace }) !== undefined;
  return notesFrom({
    redacted: findings.lacking.length > 0 && describeLack(version, findings.lacking),
    'owner-gone':
      strays.length > 0 &&
      `It no longer names ${listed(strays.map(({ kind, name }) => `${kind} ${name}`))} as an owner, as that is not known to exist.`,
    'namespace-gone': home?.goneAt && !isHomeNew && `Its Namespace is gone. Restore ns/${home.name} first.`,
    'kind-gone':
      info &&
      !info.served &&
      !set.withUid(definitionOf(view, info)?.uid) &&
      `Its kind is no longer served. Restore crd/${crdNameOf(info)} first.`,
    'needs-absent': absent.length > 0 && `It needs ${listed(absent)}, which this does not bring back.`,
    'needs-unrecorded':
      isHomeNew && unknown.length > 0 && `It needs ${listed(unknown)}, which Sexton has no record of.`,
    inferred:
      object.goneAt &&
      object.goneEvidence !== 'event' &&
      deleteAttemptOn(view, object.uid)?.resourceVersion !== object.resourceVersion &&
      `Sexton did not see it go, so it may have changed after ${object.changedAt}.`,
  });
}

function describeLack({ object, seal }: Version, lacking: readonly string[]): string {
  if (seal) return `Its secret values are sealed, so it lacks ${listed(lacking)}. Open them with --identity.`;
  return object.kind === 'Secret'
    ? `A Secret's values were never kept, so it lacks ${listed(lacking)}.`
    : `Secret values were never kept, so it lacks ${listed(lacking)}. "sexton history ${object.uid}" shows any text around them.`;
}
