import type { Snapshot } from '@sexton/engine';
import {
  clip,
  EXTERNAL_RESOURCE_INFO,
  type Kind,
  Problem,
  resolveKind,
  withBuiltInKinds,
} from '@sexton/model';
import type { Row } from '@sexton/state';
import { caveatsOf, listed } from '../caveats.ts';
import type { LogStatus } from '../log-status.ts';
import type { Life, WhyQuery } from './report.ts';

const MAX_LIVES = 20;

/** The object that a user means. Of several lives of one name, it is the latest. */
export async function findObject(
  snapshot: Snapshot,
  logStatus: LogStatus,
  { object, namespace, among }: WhyQuery,
): Promise<Row<'objects'>> {
  const slash = object.indexOf('/');
  const notFound = (what: string, kind?: string, hint = ''): Problem => {
    const caveats = caveatsOf(logStatus, kind, '').map(({ message }) => message);
    return new Problem('not-found', [`The log has no ${clip(what, 300)}.${hint}`, ...caveats].join(' '));
  };

  if (slash < 0) {
    const [found] = await snapshot.select('objects', {
      where: { uid: { in: [object, object.toLowerCase()] } },
    });
    if (found) return found;
    throw notFound(`object with the uid "${object}"`, undefined, ' To ask by name, write KIND/NAME.');
  }
  const kind = await findKind(snapshot, object.slice(0, slash));
  const name = object.slice(slash + 1);
  const namespaces = (await snapshot.tally('objects', ['namespace'], { kind, name }))
    .map((row) => row.namespace)
    .sort();
  // As with kubectl, a namespace means nothing to a cluster-scoped kind.
  const candidates = namespaces.filter(
    (each) => namespace === undefined || each === namespace || each === '',
  );
  if (candidates.length > 1) {
    throw new Problem(
      'input',
      `There is a ${kind} named "${name}" in ${listed(candidates)}. Choose one with -n.`,
    );
  }
  const [latest] =
    candidates[0] === undefined
      ? []
      : await livesOf(snapshot, { kind, namespace: candidates[0], name }, among);
  if (latest) return latest;
  const elsewhere = namespaces.length > 0 ? ` There is one in ${listed(namespaces)}.` : '';
  throw notFound(`${kind} named "${name}"${namespace ? ` in ${namespace}` : ''}`, kind, elsewhere);
}

export function livesOf(
  snapshot: Snapshot,
  { kind, namespace, name }: Pick<Row<'objects'>, 'kind' | 'namespace' | 'name'>,
  among?: WhyQuery['among'],
): Promise<Row<'objects'>[]> {
  return snapshot.select('objects', {
    where: { kind, namespace, name, uid: among && { in: among } },
    orderBy: 'position',
    descending: true,
    limit: MAX_LIVES,
  });
}

/** The other objects that have had its name, the latest first. */
export async function otherLivesOf(
  snapshot: Snapshot,
  object: Row<'objects'>,
  among: WhyQuery['among'],
): Promise<Life[]> {
  return (await livesOf(snapshot, object, among)).flatMap(({ uid, firstSeenAt, goneAt }) =>
    uid === object.uid ? [] : { uid, firstSeenAt, goneAt },
  );
}

/** A kind as a user spelled it, among those that the log has ever seen and the built-in ones. */
export async function findKind(snapshot: Snapshot, spelling: string): Promise<Kind> {
  const resolved = resolveKind(
    spelling,
    withBuiltInKinds([...(await snapshot.select('kinds')), EXTERNAL_RESOURCE_INFO]),
  );
  if (resolved.type === 'found') return resolved.info.kind;
  throw new Problem('input', resolved.message);
}
