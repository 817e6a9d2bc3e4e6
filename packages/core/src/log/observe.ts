import { sameJson } from '../json/canonical-json.ts';
import { identityOf } from '../objects/identity.ts';
import type { ObjectFacts, Observation } from '../objects/observation.ts';
import { compareVersions } from '../objects/resource-version.ts';
import type { Appender } from '../ports/store.ts';
import type { Row } from '../tables/tables.ts';
import { inThisEpoch, rowOf } from '../tables/view.ts';

/** Records a version of an object, unless the log already has it, a later one, or its end. */
export function observe(log: Appender, { facts, body }: Observation): void {
  const known = inThisEpoch(log.view, rowOf(log.view, 'objects', facts.uid));
  const order = known ? compareVersions(facts.resourceVersion, known.resourceVersion) : 'newer';
  if (known?.goneAt || order === 'older') return;
  if (known && order === 'same') {
    // One version can read differently after a restore, a new API version, a change to --redact or an upgrade of Sexton.
    const readsTheSame = rowOf(log.view, 'bodies', facts.uid)?.body === body && hasFacts(known, facts);
    if (known.kind !== facts.kind || readsTheSame) return;
  }
  log.add(Object.assign({ type: 'observed' } as const, facts), body);
}

/** The log can know that an object is terminating before any version shows it. */
function hasFacts(known: Row<'objects'>, { terminating: _, ...facts }: ObjectFacts): boolean {
  const row = new Map(Object.entries(known));
  return Object.entries(facts).every(([field, value]) => !row.has(field) || sameJson(row.get(field), value));
}

/** Records a DELETED event. It is kept even after an inferred absence, for its final body. */
export function observeDeletion(log: Appender, observation: Observation): void {
  const known = inThisEpoch(log.view, rowOf(log.view, 'objects', observation.facts.uid));
  if (known?.goneEvidence === 'event') return;
  if (!known) observe(log, observation);
  log.add(
    { type: 'gone', ...identityOf(observation.facts), evidence: 'event', notBefore: null },
    observation.body,
  );
}
