import type { Snapshot } from '@sexton/engine';
import { compareVersions, elapsedMs, hasController, plus, REMOVALS } from '@sexton/model';
import { candidatesAt } from '../past/versions.ts';
import { lastPositionBy } from '../positions.ts';
import { departureOf } from '../why/departure.ts';
import type { Mechanism } from './mechanism.ts';
import { LAG_MS, type Point, versionBefore, versionsAfter } from './timeline.ts';

/** A tool writes down what it did once that is healthy, or once it has given up waiting. */
const REPORTS_WITHIN_MS = 900_000;

/** The tool that had installed an object removed it. Each tool's module in `conventions` says how that shows. */
export const installation: Mechanism = async (deletion) => {
  const { snapshot, object, body, at } = deletion;
  // Controllers copy the marks of an installation to what they make.
  if (hasController(body)) return undefined;
  for (const { mechanism, stateOf, explain } of REMOVALS) {
    const { kinds, namespace, name, isPrefix } = stateOf(body) ?? {};
    if (!kinds || !name) continue;
    const scope = { kind: { in: kinds }, namespace, name: isPrefix ? { contains: name } : name };
    const from = await lastPositionBy(snapshot, plus(at, -LAG_MS));
    for (const { uid } of await candidatesAt(snapshot, scope, { position: from, at: plus(at, LAG_MS) })) {
      const state = await versionBefore(snapshot, uid, deletion);
      if (!state || (await wasGoneBefore(snapshot, uid, deletion))) continue;
      const after = (await versionsAfter(snapshot, uid, deletion)).filter(
        (each) => elapsedMs(at, each.at) < REPORTS_WITHIN_MS,
      );
      const facts = {
        removed: object,
        body,
        at,
        before: state.body,
        since: state.at,
        after: after.map((each) => each.body),
      };
      const summary = explain(facts);
      if (summary) return { mechanism, summary, evidence: [state] };
    }
  }
  return undefined;
};

async function wasGoneBefore(snapshot: Snapshot, uid: string, { resourceVersion }: Point): Promise<boolean> {
  const [row] = await snapshot.select('objects', { where: { uid } });
  const version = row && (await departureOf(snapshot, row))?.end?.version;
  return Boolean(version && compareVersions(version, resourceVersion) === 'older');
}
