import {
  compareVersions,
  type EntryOf,
  type Identity,
  type Instant,
  identityOf,
  type ObjectFacts,
  type Observation,
  STAND_IN,
  sameJson,
  targetOf,
  uidAsListed,
} from '@sexton/model';
import { digestOfReferences, inThisEpoch, objectNamed, type Row, rowOf } from '@sexton/state';
import type { Appender } from '../ports/store.ts';

/** Records a version of an object, unless the log already has it, a later one, or its end. */
export function observe(log: Appender, given: Observation): void {
  const observation = inItsLife(log, given);
  recordVersion(log, observation);
  recordSeal(log, observation);
}

function recordVersion(log: Appender, { facts, body, references }: Observation): void {
  const earlier = rowOf(log.view, 'objects', facts.uid);
  const known = inThisEpoch(log.view, earlier);
  const order = known ? compareVersions(facts.resourceVersion, known.resourceVersion) : 'newer';
  if (known?.goneAt || order === 'older') return;
  const refersAnew = digestOfReferences(references) !== (earlier?.referencesDigest ?? null);
  if (known && order === 'same') {
    // One version can read differently after a restore, a new API version, a change to --redact or an upgrade of Sexton.
    const readsTheSame = rowOf(log.view, 'bodies', facts.uid)?.body === body && hasFacts(known, facts);
    if (known.kind !== facts.kind || (readsTheSame && !refersAnew)) return;
  }
  const named = known ? undefined : inThisEpoch(log.view, objectNamed(log.view, facts));
  // The version alone would not do, as a restored etcd gives new objects old versions.
  const isOlder = named && (facts.createdAt ?? '') <= (named.createdAt ?? '');
  const superseded = isOlder && compareVersions(facts.resourceVersion, named.resourceVersion) === 'older';
  const extras = [superseded && { superseded }, refersAnew && { references }] as const;
  log.add(Object.assign({ type: 'observed' } as const, facts, ...extras), body);
}

/**
 * No two encryptions are alike, so a version is sealed once, and again only for a new key. The log can
 * have the version already: from before there was a key, or from a worker's read, which seals nothing.
 */
function recordSeal(log: Appender, { facts, sealed }: Observation): void {
  if (!sealed) return;
  const { uid } = facts;
  const [object, last] = [
    inThisEpoch(log.view, rowOf(log.view, 'objects', uid)),
    rowOf(log.view, 'seals', uid),
  ];
  if (!object || !sameJson([targetOf(object), object.redacted], [targetOf(facts), facts.redacted])) return;
  const { recipients, ciphertext } = sealed;
  if (last?.source === object.position && recipients.every((each) => last.recipients.includes(each))) return;
  log.add({ type: 'sealed', uid, source: object.position, recipients: [...recipients] }, ciphertext);
}

/** The log can know that an object is terminating before any version shows it. */
function hasFacts(known: Row<'objects'>, { terminating: _, ...facts }: ObjectFacts): boolean {
  const row = new Map(Object.entries(known));
  return Object.entries(facts).every(([field, value]) => !row.has(field) || sameJson(row.get(field), value));
}

/** Records a DELETED event. It is kept even after an inferred absence, for its final body. */
export function observeDeletion(log: Appender, last: Observation): void {
  const observation = inItsLife(log, last);
  const known = inThisEpoch(log.view, rowOf(log.view, 'objects', observation.facts.uid));
  if (known?.goneEvidence === 'event') return;
  if (!known) observe(log, observation);
  log.add(
    { type: 'gone', ...identityOf(observation.facts), evidence: 'event', notBefore: null },
    observation.body,
  );
}

/** Records that the API server no longer has an object, unless the log knows that already. */
export function recordNotFound(
  log: Appender,
  target: Identity,
  evidence: EntryOf<'gone'>['evidence'] = 'not-found',
  notBefore: Instant | null = null,
): void {
  const object = rowOf(log.view, 'objects', target.uid);
  if (!object || object.goneAt) return;
  log.add({ type: 'gone', ...identityOf(target), evidence, notBefore: notBefore ?? object.changedAt });
}

/** The dead stay dead, so an object with no uid of its own needs another stand-in each time that it comes back. */
function inItsLife({ view, position }: Appender, observation: Observation): Observation {
  const { facts } = observation;
  if (!facts.uid.startsWith(STAND_IN) || uidAsListed(facts.uid) !== facts.uid) return observation;
  const holder = objectNamed(view, facts);
  const isSameLife = holder && !holder.goneAt && uidAsListed(holder.uid) === facts.uid;
  return {
    ...observation,
    facts: { ...facts, uid: isSameLife ? holder.uid : `${facts.uid}.${position + 1}` },
  };
}
