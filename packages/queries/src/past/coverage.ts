import { recordsOfType, type Snapshot } from '@sexton/engine';
import { type EntryOf, type Kind, Problem } from '@sexton/model';
import { type Caveats, notesFrom } from '../caveats.ts';
import type { PastTime } from './past-time.ts';

const PAGE_SIZE = 500;

type Coverage = Pick<EntryOf<'coverage'>, 'namespace' | 'state'> & {
  /** It had been live, and was catching up after a break. */
  readonly isBehind: boolean;
};

/** Throws unless the log shows all that there was of a kind, in one namespace or in all. An empty list must mean that there was none. */
export async function requireCoverageAt(
  snapshot: Snapshot,
  kind: Kind,
  namespace: string | undefined,
  { position, at }: PastTime,
): Promise<Caveats> {
  const scopes = (await coverageAt(snapshot, kind, position)).filter(
    (scope) => scope.state !== 'unwatched' && (!namespace || ['', namespace].includes(scope.namespace)),
  );
  const refuse = (what: string): never => {
    throw new Problem('unavailable', `Sexton ${what} at ${at}, so it cannot say what there was.`);
  };
  if (scopes.length === 0) refuse(`was not watching ${kind}${namespace ? ` in ${namespace}` : ''}`);
  if (scopes.some(({ state }) => state === 'blind')) refuse(`was blind to ${kind}`);
  if (scopes.some(({ state, isBehind }) => state === 'syncing' && !isBehind))
    refuse(`had yet to list ${kind}`);
  const namespaces = scopes.map((scope) => scope.namespace);
  return notesFrom({
    syncing:
      scopes.some(({ isBehind }) => isBehind) &&
      `Sexton was catching up on ${kind}, so this may be out of date.`,
    namespaces:
      !namespace &&
      !namespaces.includes('') &&
      `Only these namespaces were watched: ${namespaces.sort().join(', ')}.`,
  });
}

async function coverageAt(snapshot: Snapshot, kind: Kind, position: number): Promise<Coverage[]> {
  const rows = await snapshot.select('coverage', { where: { kind } });
  const settled = rows.filter((row) => row.position <= position && row.state !== 'syncing');
  const found = new Map<string, Coverage>(settled.map((row) => [row.namespace, { ...row, isBehind: false }]));
  // For the others, go back through the records to the last state that was not `syncing`.
  const open = new Set(rows.flatMap(({ namespace }) => (found.has(namespace) ? [] : namespace)));
  for (let upTo = position; open.size > 0 && upTo > 0; ) {
    const page = await recordsOfType(snapshot, 'coverage', { upTo, descending: true, limit: PAGE_SIZE });
    for (const { namespace, state } of page.flatMap(({ entry }) => (entry.kind === kind ? entry : []))) {
      if (!open.has(namespace)) continue;
      const later = found.get(namespace);
      found.set(
        namespace,
        later ? { ...later, isBehind: state === 'live' } : { namespace, state, isBehind: false },
      );
      if (state !== 'syncing') open.delete(namespace);
    }
    upTo = (page.at(-1)?.position ?? 0) - 1;
  }
  return [...found.values()];
}
